"""A spoilt file is read or refused in one line. Anything else that a reader raises fails the test."""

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

EXAMPLE = json.loads((Path(__file__).parents[3] / "docs/examples/table.json").read_text())
KIT = kit_fields([trooper(10), trooper(11, side="enemy")], [tower(50, 3), BUNKER])


def either(document):
    return spoilt(document).map(lambda each: json.dumps(each).encode()) | mangled(json.dumps(document).encode())


def is_clean(result):
    return result.exit_code == 0 or (result.exit_code == 2 and bool(result.stderr.splitlines()[-1]))


@cache
def table_in_play(game):
    """As the first round finds it, with all of that game's fields."""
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


@pytest.mark.parametrize("game", RULE_SETS)
@fuzzing
@given(data=st.data())
def test_a_table(run, saved, game, data):
    table = data.draw(st.sampled_from([table_in_play(game), *[EXAMPLE] * (game == "five-parsecs")]))
    path, ids = saved("table.json", data.draw(either(table))), [each["id"] for each in table["figures"]]
    assert is_clean(run("measure", path, "--rules", game, "--from", ids[0], "--to", ids[-1]))
    assert is_clean(run("next", path, "--rules", game, "--actor", ids[-1], "--json"))


@cache
def photo(kind="JPEG"):
    studio = Studio(KIT["figures"], KIT["terrain"])
    picture = Image.fromarray(studio.photo({"trooper-10": (5, 4), "tower-50": (14, 10)}).colour)
    (picture if kind == "JPEG" else picture.resize((160, 120))).save(file := BytesIO(), kind)
    return file.getvalue(), studio.pose.lens.model_dump(mode="json")


@fuzzing
@given(kit=either(KIT))
def test_a_kit(run, saved, tmp_path, kit):
    assert is_clean(run("print", saved("kit.json", kit), "--out", tmp_path / "tags.pdf"))
    assert is_clean(run("scan", saved("photo.jpg", photo()[0]), "--kit", tmp_path / "kit.json", "--json"))


@fuzzing
@given(data=st.data())
def test_a_lens(run, saved, data):
    picture, lens = photo()
    path = saved("lens.json", data.draw(either(lens)))
    assert is_clean(run("scan", saved("photo.jpg", picture), "--kit", saved("kit.json", KIT), "--lens", path))


@fuzzing
@given(data=st.data(), kind=st.sampled_from(["JPEG", "PNG", "WEBP", "TIFF", "BMP"]))
def test_a_photo(run, saved, data, kind):
    assert is_clean(run("tags", saved("photo", data.draw(mangled(photo(kind)[0]))), "--dictionary", "DICT_4X4_100"))


@fuzzing
@given(data=st.data())
def test_a_replay(run, saved, tmp_path, data):
    path = saved("replay.json", data.draw(either(json.loads(file_of(recorded())))))
    assert is_clean(run("replay", "show", path, "--json"))
    assert is_clean(run("replay", "export", path, "--out", tmp_path / "replay.html"))


@pytest.mark.parametrize("game", ["five-parsecs", "tactics"])
def test_a_campaign(no_camera, game):
    captain = CampaignClient(no_camera, CampaignClient(no_camera).ask("found", rules=game, values={})["campaign"])
    captain.go_on_to("battle")

    @fuzzing
    @given(either(json.loads(captain.get("/campaign.json"))))
    def check(contents):
        response = captain.import_file(contents or b" ")
        assert response.status_code in (200, 400)
        for page in ("", "/journal", "/sheets.pdf") if response.status_code == 200 else ():
            with no_camera.client.get(f"/api/campaigns/{response.json['campaign']}{page}") as shown:
                assert shown.status_code in (200, 400)
        if response.status_code == 200:
            for request in ("bin", "purge"):
                captain.ask(request, campaign=response.json["campaign"])

    check()


@fuzzing
@given(data=st.data())
def test_a_roster(fresh, data):
    rows = [
        ["name", "side", "base", "speed", "weapons"],
        ["Vex", "player", "25", "4", "rifle; blade"],
        ["Thug", "enemy", "25x50", "5", ""],
    ]
    text = spoilt(rows).map(
        lambda rows: "\n".join(",".join(map(str, row)) if isinstance(row, list) else "" for row in rows)
    )
    contents = data.draw(
        text.map(lambda each: each.encode(errors="replace")).flatmap(lambda each: st.just(each) | mangled(each))
    )
    assert fresh.upload("roster", contents or b" ").status_code in (200, 400)


def test_a_backup(no_camera):
    @fuzzing
    @given(mangled(no_camera.library.download("backup.zip")))
    def check(contents):
        outcome = no_camera.library.restore(contents or b" ")
        assert "has the details" not in outcome.get("error", "")
        assert no_camera.client.get("/api/table").status_code == 200

    check()


def test_a_tiff_with_a_tag_longer_than_the_file_gets_no_warning_from_pillow(run, saved):
    tiff = bytearray(photo("TIFF")[0])
    tiff[38:42] = b"\xff\xff\xff\x00"
    assert is_clean(run("tags", saved("photo", bytes(tiff)), "--dictionary", "DICT_4X4_100"))
