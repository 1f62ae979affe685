"""Each game keeps its own profile of a miniature."""

import json

import pytest

from engine.play.forms import HEADING_SEPARATOR
from engine.rulesets import RULE_SETS
from tests.support.scenes import kit_fields, trooper

PROFILES = {
    "five-parsecs": {"speed": 6, "toughness": 5, "weapons": ["auto rifle", "hand gun"], "gear": ["combat armor"]},
    "tactics": {"speed": 5, "toughness": 4, "weapons": ["Military rifle"], "unit": "Alpha"},
    "fubar": {"speed": 8, "weapons": [f"Nathi 15mm{HEADING_SEPARATOR}Arc rifle"], "skills": ["brave"], "unit": "Bravo"},
}


def shown(fresh, game, fields=None):
    fresh.act("change-game", rules=game)
    controls = fresh.run("open-miniature", id=fresh.kit.figures[0].id)["controls"]
    return {each["field"]: each["value"] for each in controls if each["field"] in (fields or PROFILES[game])}


def give_profiles(fresh, games):
    fresh.run("save-miniature", values={"name": "Vex"})
    for game in games:
        fresh.act("change-game", rules=game)
        fresh.run("save-miniature", id=fresh.kit.figures[0].id, values=PROFILES[game])


@pytest.mark.parametrize("games", [[*PROFILES], [*PROFILES][::-1]])
def test_saving_under_one_game_leaves_the_others_and_each_battle_gets_its_own(fresh, games):
    give_profiles(fresh, games)
    fresh.restart()
    for game, profile in PROFILES.items():
        assert shown(fresh, game) == profile
        fresh.run("field-miniatures", ids=[fresh.kit.figures[0].id])
        fields = fresh.battle.figure("Vex").as_json()
        assert (fields["speed"], fields.get("unit"), "profiles" in fields) == (
            profile["speed"],
            profile.get("unit"),
            False,
        )


@pytest.mark.parametrize("game", ["tactics", "fubar"])
def test_a_roster_imported_under_another_game_leaves_the_crew_whole(fresh, game):
    give_profiles(fresh, ["five-parsecs"])
    fresh.act("change-game", rules=game)
    assert fresh.upload("roster", "Name,Speed,Base\nVex,7,32").status_code == 200
    assert shown(fresh, game, ["speed"]) == {"speed": 7}
    assert shown(fresh, "five-parsecs") == PROFILES["five-parsecs"]
    fresh.act("file", form="quick-battle", values={"crew": "the collection's"})
    assert (fresh.battle.figure("Vex").extras["toughness"], fresh.battle.figure("Vex").base_mm) == (5, 32)


def test_a_form_is_saved_for_the_game_that_it_was_opened_for(fresh):
    give_profiles(fresh, ["tactics", "five-parsecs"])
    form = fresh.run("open-miniature", id=fresh.kit.figures[0].id)
    fresh.act("change-game", rules="tactics")
    fresh.run("save-miniature", id=fresh.kit.figures[0].id, values={"speed": 3}, rules=form["rules"])
    assert [shown(fresh, game)["speed"] for game in ("five-parsecs", "tactics")] == [3, 5]


@pytest.mark.parametrize("game", RULE_SETS)
def test_a_kit_file_keeps_every_profile_whichever_game_is_selected(fresh, game):
    give_profiles(fresh, PROFILES)
    exported = fresh.download("kit.json")
    assert json.loads(exported)["figures"][0]["weapons"] == ["auto rifle", "hand gun"]
    fresh.run("delete-miniature", id=fresh.kit.figures[0].id)
    fresh.act("change-game", rules=game)
    assert fresh.upload("kit", exported).json == {"notes": ["The collection is now 1 miniature and 0 terrain pieces."]}
    assert {each: shown(fresh, each) for each in PROFILES} == PROFILES


def test_a_kit_with_plain_fields_is_taken_under_any_game_and_keeps_them(fresh):
    fresh.act("change-game", rules="tactics")
    response = fresh.upload("kit", json.dumps(kit_fields([trooper(10, **PROFILES["five-parsecs"])])))
    assert "basic profile for trooper-10" in response.json["notes"][1]
    fresh.run("save-miniature", id="trooper-10", values=PROFILES["tactics"])
    assert shown(fresh, "five-parsecs") == PROFILES["five-parsecs"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"gear": ["combt armor"]}, "did you mean 'combat armor'"),
        ({"profiles": {"tactics": {"weapons": ["lazer"]}}}, "Tactics: figure 'trooper-10', weapons"),
        ({"profiles": {"tactic": {}}}, "did you mean 'tactics'"),
        ({"profiles": {"fubar": 3}}, "each game needs an object"),
    ],
)
def test_a_faulty_profile_in_a_kit_is_named(fresh, fields, cause):
    assert cause in fresh.upload("kit", json.dumps(kit_fields([trooper(10, **fields)]))).json["error"]


def test_a_table_file_is_measured_with_the_profile_of_the_game_asked_for(run, saved):
    vex = {"id": "vex", "side": "player", "at": [5, 5], "weapons": ["auto rifle"], "profile_for": "five-parsecs"}
    vex["profiles"] = {"Tactics": {"Combat_Skill": 2}}
    table = saved("table.json", {"size": [36, 36], "figures": [vex, {"id": "thug", "side": "enemy", "at": [5, 20]}]})
    plain = saved("plain.json", json.loads(table.read_text().replace('"Combat_Skill": 2', '"combat_skill": 1')))
    results = [
        run("measure", each, "--rules", "tactics", "--from", "vex", "--to", "thug", "--json") for each in (table, plain)
    ]
    better, usual = (json.loads(each.stdout)["to_hit"] for each in results)
    assert (usual - better, results[0].stderr) == (1, "")
