import json
import subprocess
import sys

import pytest
from PIL import Image

from server.pictures import colours
from tests.support.tables import box, crew, foe, opening, piece

MEASURE = ("--rules", "five-parsecs", "--from", "vex", "--to", "thug", "--json")
WALL = piece("linear", box(8, 12, 14, 12.3), id="wall")
VEX, THUG = crew("vex", 10, 4, name="Zoë", combat_skill=1), foe("thug", 11, 13.5, ai="aggressive", weapons=["hand gun"])
TABLE = {"format": "tablesight-table/1", "size": [36, 36], "terrain": [WALL], "figures": [VEX, THUG]}
TEXT = json.dumps(TABLE, indent=1, ensure_ascii=False)


def with_terrain(**fields):
    return TABLE | {"terrain": [WALL | fields]}


def with_thug(**fields):
    return TABLE | {"figures": [VEX, THUG | fields]}


def test_measure_prints_the_fixed_fields(run, saved):
    result = json.loads(run("measure", saved("table.json", TABLE), *MEASURE).stdout)
    expected = {"in_range": True, "sight": True, "cover": True, "to_hit": 5, "hit_chance": 0.333, "close_call": False}
    assert result.items() >= expected.items()
    assert result["range"] == pytest.approx(8.57, abs=0.005)


def test_the_plain_output_ends_with_the_share_that_is_hidden(run, saved):
    table = saved("table.json", TABLE)
    hidden = json.loads(run("measure", table, *MEASURE).stdout)["hidden"]
    assert 0.4 < hidden < 0.6
    assert run("measure", table, *MEASURE[:-1]).stdout.endswith(f"  {hidden:.0%} of the target is hidden.\n")


@pytest.mark.parametrize(("game", "firer"), [("five-parsecs", "vex"), ("tactics", "squad"), ("fubar", "squad")])
def test_measure_draws_what_the_firer_sees(run, saved, tmp_path, game, firer):
    table = saved("table.json", TABLE | {"figures": [crew("vex", 10, 4, unit="squad"), foe("thug", 11, 13.5)]})
    asked = "measure", table, "--rules", game, "--from", firer, "--to", "thug", "--json"
    assert run(*asked, "--picture", tmp_path / "view.PNG").stdout == run(*asked).stdout
    with Image.open(tmp_path / "view.PNG") as picture:
        assert (picture.format, picture.size, picture.getpixel((445, 225))) == ("PNG", (1000, 667), colours.LIT)


@pytest.mark.parametrize(
    ("name", "cause"), [("table.json", "ends in .png"), ("view.jpg", "ends in .png"), ("no/view.png", "No such file")]
)
def test_a_picture_that_cannot_be_written_is_refused(refusal, saved, tmp_path, name, cause):
    table = saved("table.json", TABLE)
    assert cause in refusal("measure", table, *MEASURE, "--picture", tmp_path / name)
    assert json.loads(table.read_text()) == TABLE


def test_next_prints_the_fixed_fields(run, saved):
    order = json.loads(run("next", saved("table.json", TABLE), "--seed", 1, "--json").stdout)
    assert (order["actor"], order["action"], order["target"]) == ("thug", "fire", "vex")
    (move,) = order["moves"]
    assert (move["figure"], move["cost"], move["path"][0]) == ("thug", 4, [11, 13.5])
    assert move["path"][-1] == pytest.approx([10.66, 10.27], abs=0.03)
    assert order["directions"].startswith("thug: three inches, ending one inch this side of the wall. Fires the")


def test_without_json_it_speaks_to_a_player(run, saved):
    text = run("next", saved("table.json", TABLE)).stdout
    x, y = json.loads(run("next", saved("table.json", TABLE), "--json").stdout)["moves"][0]["path"][-1]
    assert text.startswith('thug moves 3.2" over the wall and fires')
    assert text.endswith(f"thug ends at {x:.1f}, {y:.1f}.\n")


@pytest.mark.parametrize(
    "contents",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace('"linear"', '" Linear"').replace('"enemy"', '"ENEMY"').replace('"outline"', '"Outline"').encode(),
        json.dumps(with_terrain(outline=[*WALL["outline"][::-1], WALL["outline"][-1]])).encode(),
        json.dumps(with_thug(at=["11", "13.5"], elevation=None, painted_by="me")).encode(),
    ],
    ids=["BOM", "UTF-16", "Windows", "CRLF", "letter case", "closed and clockwise", "quoted numbers and extras"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(run, saved, contents):
    assert (
        run("measure", saved("odd.json", contents), *MEASURE).output
        == run("measure", saved("t", TABLE), *MEASURE).output
    )


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "the file is empty"),
        (TEXT[:200].encode(), "cut off"),
        (TEXT.replace('"size":', '"size"').encode(), "broken JSON at line 3"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "not a text file"),
        (b'{"size": [36, 36],}', "no comma may come before"),
        (b"[1, 2]", "one JSON object"),
        (b"[" * 100_000, "nested more than 32"),
        (b'{"size": ' + b"[" * 40 + b"]" * 40 + b"}", "nested more than 32"),
        (b" " * 5_000_001, "limit of 5 MB"),
        (b'{"size": [36, 36], "size": [24, 24]}', "'size' is given twice"),
        (TABLE | {"format": "tablesight-table/2"}, "expected 'tablesight-table/1'"),
        ({"figures": []}, "size: this is missing"),
        (TABLE | {"figures": [VEX, THUG, THUG]}, "figure id 'thug' is used 2 times"),
        (TABLE | {"figures": [crew(f"{n}", 5, 5) for n in range(501)]}, "limit of 500"),
        (
            with_terrain(outline=[[0, 0], [4, 4], [4, 0], [0, 4]]),
            "terrain 'wall', outline: it crosses itself near (2.0, 2.0)",
        ),
        (with_terrain(outline=[[0, 0], [1, 1], [2, 2]]), "no area"),
        (with_terrain(outline=[[0, 0], [1, 1]]), "at least 3"),
        (with_terrain(kind="lnear"), "did you mean 'linear'"),
        (with_terrain(height=-1), "height: it must be at least 0"),
        (with_terrain(kind="interior", openings=[opening("door", (0, 0), (1, 0))]), "not on the outline"),
        (with_thug(at=[float("nan"), 3]), "figure 'thug', at item 1: NaN is not a usable number"),
        (with_thug(speed=float("nan")), "NaN is not a usable number"),
        (with_thug(notes={"luck": float("nan")}), "NaN is not a usable number"),
        (with_thug(at=[11, 50]), "off the 36 x 36 inch table"),
        (with_thug(base_mm="large"), "give a diameter"),
        (
            with_thug(weapons=["hand gnu"]),
            "figure 'thug', weapons: unknown weapon 'hand gnu'; did you mean 'hand gun'?",
        ),
        (with_thug(ai="agressive"), "did you mean 'aggressive'"),
        (with_thug(id="thugg"), "no figure 'thug' on the table; did you mean 'thugg'?"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table_is_refused_with_its_cause(refusal, saved, contents, cause):
    message = refusal("measure", saved("bad.json", contents), *MEASURE)
    assert "bad.json: " in message
    assert cause in message


def test_other_refusals(refusal, saved, tmp_path):
    table = saved("table.json", TABLE)
    assert "nowhere.json: there is no such file" in refusal("next", tmp_path / "nowhere.json")
    assert "Is a directory" in refusal("next", tmp_path)
    assert "did you mean 'five-parsecs'" in refusal("next", table, "--rules", "5parsecs")
    assert "did you mean 'rifle'" in refusal("measure", table, *MEASURE, "--weapon", "riffle")


def test_a_misspelt_field_is_a_warning_apart_from_the_json(run, saved):
    result = run("measure", saved("table.json", with_thug(combat_skil=2)), *MEASURE)
    assert json.loads(result.stdout)["sight"]
    assert "thug: the field 'combat_skil' is ignored; did you mean 'combat_skill'?" in result.stderr


def test_measure_and_next_need_neither_opencv_nor_flask(saved, tmp_path):
    table = str(saved("t", TABLE))
    commands = ["next", table], ["measure", table, *MEASURE, "--picture", str(tmp_path / "view.png")]
    script = "import sys; sys.modules['cv2'] = sys.modules['flask'] = None; from server.cli import main"
    script += "".join(f"; main({each!r}, standalone_mode=False)" for each in commands)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_tables_options_count_in_any_letter_case_and_a_misspelt_one_is_named(run, refusal, saved):
    def table(**options):
        figures = [{"id": "a", "side": "player", "at": [5, 5]}, {"id": "b", "side": "enemy", "at": [5, 15]}]
        return saved("table.json", {"size": [36, 36], "figures": figures, "options": options})

    result = run(
        "measure", table(Overkill=True, opponent=" Two Crews", heroik=True), "--from", "a", "--to", "b", "--json"
    )
    assert (json.loads(result.stdout)["to_hit"], "did you mean 'heroic'" in result.stderr) == (4, True)
    assert "options, visibility: it must be" in refusal("measure", table(visibility=-1), "--from", "a", "--to", "b")


def test_a_table_made_for_another_game_says_so(run, saved):
    figures = [
        {"id": "a", "side": "player", "at": [5, 5], "level": "elite"},
        {"id": "b", "side": "enemy", "at": [9, 9]},
    ]
    path = saved("table.json", {"size": [24, 24], "figures": figures})
    assert "ignores level; did you mean --rules fubar?" in run("measure", path, "--from", "a", "--to", "b").stderr
    assert run("measure", path, "--from", "a", "--to", "b", "--rules", "fubar").stderr == ""
