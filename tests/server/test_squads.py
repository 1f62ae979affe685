"""Squads under the simulated camera, and changing from one game to another."""

import pytest

from engine.play.facts import Add, Set
from engine.squads.hulls import wreck_of
from engine.tactics.battlefield import Battlefield
from engine.tactics.progress import Progress
from tests.support.app import VEX, RunningApp
from tests.support.scenes import trooper

GUNNER, ONE, TWO, BLUE = (f"trooper-{tag}" for tag in (10, 11, 12, 13))
PLACES = {GUNNER: (8, 17, 0), ONE: (9.8, 17, 0), TWO: (11.6, 17, 0), BLUE: (9, 2, 90)}
RED = {"side": "enemy", "unit": "red", "weapons": ["Service pistol"]}


class Squads(RunningApp):
    """A red squad of a gunner and two like-armed troopers, with nothing in range."""

    game, terrain, places = "tactics", (), PLACES
    miniatures = (
        trooper(10, **RED | {"weapons": ["Flame projector"]}),
        trooper(11, **RED),
        trooper(12, **RED),
        trooper(13),
    )

    def turn_of(self, side, **values):
        with self.session.acting() as game:
            game.edit([Progress.set(round=1, stage="phases", side=side, **values)], interrupts=True)

    @property
    def ghosts(self):
        return {each["figure"]: each["at"][:2] for each in self.prompt["ghosts"]}

    @property
    def stand_ins(self):
        return {each.id: each.miniature for each in self.session.game.state.table.figures}


@pytest.fixture
def squads(tmp_path):
    running = Squads(tmp_path)
    yield running
    running.session.close()


def test_like_armed_miniatures_can_stand_on_each_others_ghosts(squads):
    squads.turn_of("enemy")
    ghosts = squads.ghosts
    for miniature, figure in ((ONE, TWO), (TWO, ONE), (GUNNER, GUNNER)):
        assert squads.prompt["key"] == "order"
        squads.move(miniature, *ghosts[figure])
    assert {each: tuple(squads.at(each)) for each in ghosts} == ghosts
    assert (squads.stand_ins[ONE], squads.stand_ins[TWO], squads.chores) == (TWO, ONE, [])


def test_the_gunner_cannot_take_a_troopers_ghost(squads):
    squads.turn_of("enemy")
    squads.move(GUNNER, *squads.ghosts[TWO])
    assert [each["roles"] for each in squads.view["drawings"] if each["kind"] == "ghost"] == [("awaited",)] * 3


def test_a_squad_is_put_freely_in_its_zone_and_confirmed_with_one_tap(squads):
    squads.turn_of("enemy")
    squads.answer("switch")
    places = {GUNNER: (7, 12.5), ONE: (8.8, 12.5), TWO: (10.6, 12.5)}
    squads.lay_out(PLACES | {miniature: (*at, 0) for miniature, at in places.items()})
    squads.answer("arrived")
    for miniature, at in places.items():
        figure = next(each for each, own in squads.stand_ins.items() if own == miniature)
        assert squads.at(figure) == pytest.approx(at, abs=0.5)
    assert (squads.prompt["key"], squads.chores) == ("phase", [])


@pytest.mark.parametrize(("lifted", "chores"), [(TWO, []), (GUNNER, ["Take", "trooper-10 was lifted off."])])
def test_whichever_like_trooper_is_lifted_off_is_the_casualty(squads, lifted, chores):
    squads.turn_of("player")
    squads.act("take-off", figure=ONE)
    squads.lift(lifted)
    assert [chore.replace(f"Take {ONE} off the table.", "Take") for chore in squads.chores] == chores
    assert (squads.stand_ins[TWO] == ONE) == (lifted == TWO)


def test_a_miniature_that_is_left_as_a_wreck_need_not_be_taken_off(squads):
    squads.turn_of("player")
    wreck = wreck_of(Battlefield.on(squads.session.game.state.table).combatant(ONE))
    squads.act("take-off", figure=ONE)
    assert squads.chores == [f"Take {ONE} off the table."]
    with squads.session.acting() as game:
        game.edit([Add(terrain=wreck)])
    assert f"Take {ONE} off the table." not in squads.chores


def test_a_units_markers_and_name_are_on_its_first_figure(squads):
    squads.submit("unit", "red", suppression=2, overwatch=True)
    view = squads.view
    assert (squads.notes_on(GUNNER), squads.notes_on(ONE)) == (("Suppression 2", "Overwatch"), ())
    assert view["captions"] == {GUNNER: "red", BLUE: BLUE}


def test_each_game_keeps_its_battle_and_the_collection_serves_both(tmp_path):
    running = RunningApp(tmp_path)
    running.begin(1)
    battle = running.view["battle"]
    running.submit("figure", VEX, weapons=["auto rifle"])
    assert running.act("change-game", rules="Tactics").status_code == 200
    assert (running.view["game"], running.prompt["key"], len(running.view["table"]["terrain"])) == (
        "Five Parsecs: Tactics",
        "setup",
        1,
    )
    assert running.client.get("/api/views/miniatures").status_code == 200
    running.act("change-game", rules="five-parsecs")
    assert (running.view["battle"], running.view["pause"]["cause"]) == (battle, "return")
    assert "no rule set 'chess'" in running.act("change-game", rules="chess").json["error"]
    running.session.close()


def test_a_move_out_of_turn_can_be_undone(squads):
    squads.turn_of("player")
    squads.move(TWO, 15, 15)
    (chore,) = squads.view["chores"]
    squads.act(chore["buttons"][0]["action"], **chore["buttons"][0]["fields"])
    assert squads.at(TWO) == pytest.approx(PLACES[TWO][:2], abs=0.1)


def test_an_untagged_casualty_stays_crossed_out_while_the_dice_go_on(squads):
    squads.submit("options", player_dice="my own dice")
    with squads.session.acting() as game:
        game.edit([Set(figure=each, values={"miniature": None}) for each in (ONE, TWO)])
    squads.turn_of("player")
    squads.answer(f"unit:{BLUE}", "fire:red", [6], [6])
    (fallen,) = squads.view["removed"]
    with squads.session.acting() as game:
        test = {"call": "test", "figure": BLUE, "score": "luck", "number": 4, "task": "other", "is_extended": False}
        game.edit([Progress.set(pending=test)], interrupts=True)
    squads.answer([1])
    assert (fallen["miniature"], f"Take {fallen['id']} off the table." in squads.chores) == (None, True)


def test_a_deployment_waits_while_another_game_is_played(squads):
    squads.submit("forces", yours="Patrol", theirs="Patrol")
    battle = squads.view["battle"]
    for game in ("five-parsecs", "tactics"):
        squads.act("change-game", rules=game)
    assert (squads.view["battle"], squads.prompt["key"]) == (battle, "deploy")
