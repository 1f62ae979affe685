"""A good file is read, and a spoilt one is read or refused in one line. Anything else that is raised fails the test."""

import json
from functools import cache
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from engine.play.game import Game
from engine.rulesets import RULE_SETS
from engine.table.layouts import generated_table
from engine.table.resting import with_elevations
from tests.support.app import BUNKER
from tests.support.bad_input import fuzzing, mangled, spoilt
from tests.support.campaign_client import CampaignClient
from tests.support.recordings import file_of, recorded
from tests.support.scenes import Studio, kit_fields, tower, trooper

pytestmark = pytest.mark.fuzz

EXAMPLE = json.loads((Path(__file__).parents[3] / "docs/examples/table.json").read_text())
KIT = kit_fields([trooper(10), trooper(11, side="enemy")], [tower(50, 3), BUNKER])


def fuzz(read, good, spoilt_copies):
    """Give a reader a good file and then spoilt ones. It returns whether it accepted the file."""
    assert read(good)

    @fuzzing
    @given(spoilt_copies)
    def check(contents):
        read(contents)

    check()


def fuzz_json(read, document):
    good = json.dumps(document).encode()
    fuzz(read, good, spoilt(document).map(lambda each: json.dumps(each).encode()) | mangled(good))


def succeeded(*results):
    """Return whether all the commands succeeded. One that did not must have said why."""
    for result in results:
        assert result.exit_code == 0 or (result.exit_code == 2 and result.stderr.splitlines()[-1])
    return all(result.exit_code == 0 for result in results)


def is_accepted(response):
    assert response.status_code == 200 or (response.status_code == 400 and response.json["error"])
    return response.status_code == 200


@cache
def table_in_play(game):
    """Return a small table as the first round finds it, with all of that game's fields."""
    rules, start = RULE_SETS[game], with_elevations(generated_table(2))
    battle = Game(rules.next_step, start, 2, narrator=rules)
    battle.edit(list(rules.opening(start, None)), interrupts=True)
    while not rules.standing(battle.state).round:
        battle.answer(rules.stand_in(battle.state, battle.ask))
    table = battle.state.table
    kept = [next(each for each in table.figures if each.side == side) for side in ("player", "enemy")]
    units = [each for each in table.units if each.id in [figure.unit for figure in kept]]
    return table.model_copy(
        update={"figures": tuple(kept), "units": tuple(units), "terrain": table.terrain[:3]}
    ).as_json()


@pytest.mark.parametrize(("game", "is_example"), [*((game, False) for game in RULE_SETS), ("five-parsecs", True)])
def test_a_table(run, saved, game, is_example):
    table = EXAMPLE if is_example else table_in_play(game)
    ids = [each["id"] for each in table["figures"]]

    def read(contents):
        path = saved("table.json", contents)
        return succeeded(
            run("measure", path, "--rules", game, "--from", ids[0], "--to", ids[-1]),
            run("next", path, "--rules", game, "--actor", ids[-1], "--json"),
        )

    fuzz_json(read, table)


@cache
def studio():
    return Studio(KIT["figures"], KIT["terrain"])


@cache
def photo(kind="JPEG", size=None):
    picture = Image.fromarray(studio().photo({"trooper-10": (5, 4), "tower-50": (14, 10)}).colour)
    (picture.resize(size) if size else picture).save(file := BytesIO(), kind)
    return file.getvalue()


def test_a_kit(run, saved, tmp_path):
    def read(contents):
        path = saved("kit.json", contents)
        return succeeded(
            run("print", path, "--out", tmp_path / "tags.pdf"),
            run("scan", saved("photo.jpg", photo()), "--kit", path, "--json"),
        )

    fuzz_json(read, KIT)


def test_a_lens(run, saved):
    scan = "scan", saved("photo.jpg", photo()), "--kit", saved("kit.json", KIT)
    lens = studio().pose.lens.model_dump(mode="json")
    fuzz_json(lambda contents: succeeded(run(*scan, "--lens", saved("lens.json", contents))), lens)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP"])
def test_a_photo(run, saved, kind):
    def read(contents):
        return succeeded(run("tags", saved("photo", contents), "--dictionary", "DICT_4X4_100"))

    good = photo(kind, (320, 240))
    fuzz(read, good, mangled(good))


def test_a_replay(run, saved, tmp_path):
    def read(contents):
        path = saved("replay.json", contents)
        return succeeded(
            run("replay", "show", path, "--json"), run("replay", "export", path, "--out", tmp_path / "replay.html")
        )

    fuzz_json(read, json.loads(file_of(recorded())))


@pytest.mark.parametrize("game", ["five-parsecs", "tactics"])
def test_a_campaign(no_camera, game):
    captain = CampaignClient(no_camera, rules=game).go_on_to("battle")

    def is_shown(campaign, page):
        with no_camera.client.get(f"/api/campaigns/{campaign}{page}") as response:
            return is_accepted(response)

    def read(contents):
        if not is_accepted(response := captain.import_file(contents or b" ")):
            return False
        campaign = response.json["campaign"]
        shown = [is_shown(campaign, page) for page in ("", "/journal", "/sheets.pdf")]
        for request in ("bin", "purge"):
            captain.ask(request, campaign=campaign)
        return all(shown)

    fuzz_json(read, json.loads(captain.get("/campaign.json")))


def test_a_roster(fresh):
    def csv_of(rows):
        lines = (",".join(map(str, row)) if isinstance(row, list) else "" for row in rows)
        return "\n".join(lines).encode(errors="replace")

    rows = [
        ["name", "side", "base", "speed", "weapons"],
        ["Vex", "player", "25", "4", "rifle; fine blade"],
        ["Thug", "enemy", "25x50", "5", ""],
    ]
    spoilt_copies = spoilt(rows).map(csv_of).flatmap(lambda each: st.just(each) | mangled(each))
    fuzz(lambda contents: is_accepted(fresh.upload("roster", contents or b" ")), csv_of(rows), spoilt_copies)


def test_a_backup(no_camera):
    def read(contents):
        outcome = no_camera.library.restore(contents or b" ")
        assert "has the details" not in outcome.get("error", "")
        assert no_camera.client.get("/api/table").status_code == 200
        return "error" not in outcome

    good = no_camera.library.download("backup.zip")
    fuzz(read, good, mangled(good))


def test_a_tiff_with_a_tag_longer_than_the_file_gets_no_warning_from_pillow(run, saved):
    tiff = bytearray(photo("TIFF", (160, 120)))
    tiff[38:42] = b"\xff\xff\xff\x00"
    result = run("tags", saved("photo", bytes(tiff)), "--dictionary", "DICT_4X4_100")
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
