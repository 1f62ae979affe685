"""Options, figures and the player's own entries, as the tablet edits them."""

import pytest

from tests.support.app import THUG, VEX

ZAPPER = {"name": "Zapper", "range": 30, "shots": 4, "damage": 2, "traits": ["focused"]}


def inspected(running, figure):
    return running.client.get(f"/api/moments/{running.view['moment']}/figure?id={figure}").json


@pytest.mark.parametrize("name", ["options", "quick-battle", "add-figure", "objective", "figure"])
def test_a_form_can_be_sent_back_as_it_came(no_camera, name):
    subject = VEX if name == "figure" else None
    values = {field: control["value"] for field, control in no_camera.form(name, subject=subject).items()}
    assert no_camera.submit(name, subject, **values).status_code == 200


def test_options_take_effect_at_once_and_carry_over_to_the_next_battle(no_camera):
    no_camera.begin(1)
    no_camera.answer(f"act:{VEX}")
    no_camera.submit("options", overkill=True, player_dice="my own dice")
    assert (no_camera.prompt["dice"]["needs"], no_camera.prompt["dice"]["by_hand"]) == (4, True)
    no_camera.restart()
    no_camera.act("new-battle")
    assert no_camera.form("options")["overkill"]["value"] is True


def test_an_own_weapon_profile_and_enemy_come_to_the_table_and_outlast_the_battle(no_camera):
    no_camera.submit("weapons", **ZAPPER)
    no_camera.submit("profiles", name="Zed", weapons=["Zapper"], toughness="4.5", species="droid")
    no_camera.submit("oppositions", name="Wasps", each="Wasp", weapon="Zapper", speed=7, ai="psycho")
    no_camera.restart()
    no_camera.act("new-battle")
    no_camera.submit(
        "quick-battle", crew="the profiles picked below", profiles=["Zed", "Zed"], opposition="Wasps", enemies=2
    )
    assert [figure["name"] for figure in no_camera.view["table"]["figures"]] == ["Wasp Boss", "Wasp 2", "Zed", "Zed 2"]
    zed, wasp = inspected(no_camera, "Zed"), inspected(no_camera, "Wasp 2")
    assert zed["weapons"] == wasp["weapons"] == {"Zapper": '30", 4 shots, Damage 2, Focused'}
    assert (zed["profile"]["Toughness"], wasp["profile"]["Speed"]) == ("5", '7"')
    assert (
        "Zed carries the Zapper" in no_camera.act("file", form="weapons", subject="Zapper", values=None).json["error"]
    )


def test_a_figure_keeps_an_own_weapon_that_has_been_deleted(no_camera):
    no_camera.submit("weapons", **ZAPPER)
    no_camera.submit("figure", VEX, weapons=["Zapper"])
    no_camera.act("file", form="weapons", subject="Zapper", values=None)
    no_camera.submit("figure", VEX, name="Vex")
    assert list(inspected(no_camera, "Vex")["weapons"]) == ["Zapper"]


def test_a_figure_can_be_added_edited_kept_and_removed_in_mid_battle(no_camera):
    no_camera.begin(6)
    no_camera.submit("add-figure", profile="Pirates", side="player", name="Turncoat")
    no_camera.submit("figure", "player-1", quarrels=[VEX], gear=["frag vest"], keep=True)
    assert inspected(no_camera, "Turncoat")["profile"]["Toughness"] == "5"
    assert no_camera.session.game.state.table.figure("Turncoat").extras["quarrels"] == [VEX]
    assert "Turncoat" in no_camera.form("add-figure")["profile"]["choices"]
    no_camera.act("take-off", figure="player-1", is_a_casualty=False)
    assert (list(no_camera.view["figures"]), no_camera.view["offers"]) == ([VEX, THUG], ())


def test_a_rolled_crew_can_fight_again_with_its_wounds_and_markers_gone(no_camera):
    def crew():
        return {
            each["name"]: inspected(no_camera, each["id"])["weapons"]
            for each in no_camera.view["table"]["figures"]
            if each["side"] == "player"
        }

    no_camera.submit("quick-battle", crew="five, rolled for")
    rolled = crew()
    no_camera.act("adjust", figure="player-1", field="stun", value=2)
    no_camera.act("take-off", figure="player-2")
    no_camera.act("new-battle")
    no_camera.restart()
    no_camera.submit("quick-battle", crew="the last battle's")
    assert (crew(), no_camera.notes_on("player-1")) == (rolled, ())


def test_an_objective_is_placed_dragged_and_taken_away(no_camera):
    no_camera.submit("objective", name="The safe")
    no_camera.act("drag-objective", objective="objective-1", to=[6, 5])
    assert no_camera.view["standing"]["notes"] == ("The safe: held by you",)
    no_camera.act("file", form="objective", subject="objective-1", values=None)
    assert no_camera.view["table"]["objectives"] == []


@pytest.mark.parametrize(
    ("form", "values", "cause"),
    [
        ("tax-return", {}, "there is no form"),
        ("options", {"visibility": "far"}, "Visibility in inches: give a whole number"),
        ("quick-battle", {"colour": 1}, "colour: this is not known"),
        ("weapons", {"name": " "}, "Name: this cannot be empty"),
        ("weapons", {"name": "Shot-Guns"}, "is taken"),
        ("weapons", ZAPPER | {"shots": 99}, "Shots: it can be at most 12"),
        ("weapons", ZAPPER | {"shots": 0}, "a range and shots"),
        ("profiles", {"name": "Zed", "gear": ["frog vest"]}, "did you mean 'frag vest'"),
        ("oppositions", {"name": "Wasps", "weapon": "sting"}, "Wasps carries the sting"),
        ("quick-battle", {"opposition": "Gangg"}, "did you mean 'Gang'"),
        ("quick-battle", {"crew": "the profiles picked below"}, "pick at least one"),
        ("figure", {}, "there is no figure"),
    ],
)
def test_a_bad_form_is_refused_and_changes_nothing(no_camera, form, values, cause):
    response = no_camera.submit(form, **values)
    assert (response.status_code, no_camera.view["moment"], no_camera.session.preferences.library) == (400, 1, {})
    assert cause in response.json["error"]
