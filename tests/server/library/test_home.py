"""The home page's view, quick battles and the names of battles."""

import pytest

from engine.rulesets import RULE_SETS
from server.battle.naming import battle_name
from tests.support.app import THUG
from tests.support.campaign_client import CampaignClient
from tests.support.tables import box, piece, table_of


def home(running):
    return running.client.get("/api/views/home").json


def test_a_battle_is_there_to_carry_on_once_it_is_started(no_camera):
    assert (home(no_camera)["is_started"], home(no_camera)["campaign"]) == (False, None)
    no_camera.begin(1)
    view = home(no_camera)
    assert (view["is_started"], view["on_the_table"]["round"], view["latest"]) == (True, 1, [])


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_quick_battle_has_its_forces_and_leaves_the_last_one_to_resume(running, rules):
    running.begin(1)
    prompt, version = running.prompt, home(running)["version"]
    running.view_after("quick-battle", rules=rules, version=version)
    view = home(running)
    assert (view["rules"], [each["id"] for each in view["latest"]]) == (rules, [1])
    assert (view["is_started"], bool(view["on_the_table"]["figures"])) == (True, True)
    assert THUG not in [each["id"] for each in running.client.get("/api/table").json["figures"]]
    assert running.act("quick-battle", rules=rules, version=version).status_code == 409
    running.library.ask("resume", battle=1)
    assert running.prompt == prompt


def test_a_name_comes_from_the_title_then_the_places_largest_first_then_a_number():
    terrain = piece("block", box(1, 1, 3, 3), id="a", name="The Keep"), piece("block", box(7, 7, 11, 11), name="mill")
    table, names = table_of(*terrain), []
    for _ in range(4):
        names.append(battle_name("Ambush", table, names))
    assert names == ["Ambush", "Ambush at the mill", "Ambush at the Keep", "Ambush (2)"]
    assert battle_name("", table, ()) == "Battle at the mill"


def test_no_two_battles_are_named_alike_and_a_name_outlasts_its_namesake(no_camera):
    no_camera.begin(1)
    no_camera.act("new-battle")
    no_camera.begin(1)
    assert no_camera.library.names() == ["Skirmish (2)", "Skirmish"]
    no_camera.library.ask("rename", battle=1, name="Mine")
    no_camera.view_after("take-off", figure=THUG)
    assert no_camera.library.names() == ["Skirmish (2)", "Mine"]


def test_a_battle_that_was_stored_with_no_name_is_not_renamed_by_playing_on(no_camera):
    no_camera.begin(1)
    no_camera.store.database.run("UPDATE battles SET card = json_remove(card, '$.name')")
    no_camera.view_after("take-off", figure=THUG)
    assert no_camera.library.names() == ["Battle 1"]


def test_a_campaigns_battle_that_a_quick_battle_puts_aside_is_still_the_campaigns(no_camera):
    campaign = CampaignClient(no_camera).go_on_to("battle")
    campaign.act("go-to-battle")
    battle, prompt = no_camera.session.battle_id, no_camera.prompt
    assert home(no_camera)["is_started"]
    no_camera.view_after("quick-battle", rules="fubar")
    no_camera.restart()
    campaign.act("go-to-battle")
    assert (no_camera.session.battle_id, no_camera.prompt) == (battle, prompt)


@pytest.mark.parametrize(
    ("rules", "start"),
    [
        ("five-parsecs", "Expeditionary Corps of the Outer…, turn 1"),
        ("tactics", "Expeditionary Corps of the Outer…, battle 1"),
    ],
)
def test_a_campaigns_long_name_is_cut_between_words_in_its_battles(no_camera, rules, start):
    campaign = CampaignClient(
        no_camera, rules=rules, name="Expeditionary Corps of the Outer Circumgalactic-Territories"
    )
    campaign.go_on_to("battle").act("go-to-battle")
    assert home(no_camera)["on_the_table"]["name"].startswith(start)
