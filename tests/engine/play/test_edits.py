"""An edit in the middle of a step: the dice that were rolled stand, and the replay tells only what happened."""

import pytest

from engine.play.asks import Choose, Option, Placement, Rolling, obvious_answer
from engine.play.facts import Note, Remove, Rolled, Set
from engine.play.game import RULES_CHANGED, Game
from engine.play.log import Entry, Replay
from engine.replay.steps import steps_of
from tests.support import fubar_battle, tactics_battle
from tests.support.five_parsecs_battle import Battle, duel
from tests.support.squad_battle import loner, north, squad
from tests.support.tables import box, crew, foe, piece, table_of


def rolls(battle, key):
    facts = (fact for entry in battle.game.log for fact in entry.facts)
    return [fact.dice for fact in facts if isinstance(fact, Rolled) and fact.key == key]


def film(battle):
    return steps_of(Replay(rules="any", seed=1, start=battle.start, log=tuple(battle.game.log)))


def told(battle):
    return " ".join(beat.caption for beat in film(battle))


def knock(battle, figure, x, y):
    battle.game.edit([Placement(figure=figure, at=(x, y, 0)).adjustment(battle.game.state.table.figure(figure))])
    return battle


def remove(battle, figure):
    battle.game.edit([Remove(figure=figure, text=f"{figure} is out of the battle.")])
    return battle


def restart(battle, dice_seed=1):
    stored = [Entry.model_validate_json(entry.model_dump_json(by_alias=True)) for entry in battle.game.log]
    before, battle.game = battle.game, Game(battle.game._next_step, battle.start, dice_seed, stored)
    assert (battle.game.version, battle.ask) == (before.version, before.ask)
    return battle


def between_two_targets(ai, dice_seed):
    figures = crew("ann", 6, 5), crew("bob", 14, 5), crew("far", 35, 1), foe("thug", 10, 22, ai=ai)
    return Battle(*figures, phase="enemy", seed=dice_seed)


class TestFiveParsecs:
    @pytest.mark.parametrize("dice_seed", range(4))
    def test_the_die_for_a_target_stands_through_edits(self, dice_seed):
        battle = between_two_targets("cautious", dice_seed)
        order = battle.ask.prompt
        for x in (34.5, 34, 33.5):
            assert restart(knock(battle, "far", x, 1), dice_seed).ask.prompt == order
        assert len(rolls(battle, "target")) == 1

    @pytest.mark.parametrize("dice_seed", range(4))
    def test_the_die_for_who_acts_stands_when_the_step_starts_again(self, dice_seed):
        battle = Battle(crew("vex", 10, 5), foe("one", 5, 30), foe("two", 15, 30), phase="enemy", seed=dice_seed)
        actor = battle.ask.figure
        for _ in range(2):
            battle.game.edit([Note(text="The options have changed.")], interrupts=True)
            assert restart(battle, dice_seed).ask.figure == actor
        assert len(rolls(battle, "actor")) == 1

    def test_a_typed_hit_stands_when_a_bystander_is_taken_off(self):
        battle = restart(remove(duel().play("vex", 6), "lurker"))
        assert battle.ask.key == "damage"
        assert "thug" not in restart(remove(battle, "spare")).play(6)

    def test_an_attack_still_ends_when_its_target_is_taken_off(self):
        assert restart(remove(duel().play("vex", 6), "thug")).ask.key != "damage"

    def test_the_reaction_dice_stand_when_one_of_the_crew_is_taken_off(self):
        battle = duel(8, crew("bo", 20, 2), phase="opening").play([1, 6, 6])
        assert battle.ask.prompt == "Acting before the enemy: vex."
        assert restart(remove(battle, "vex")).ask.prompt == "Acting before the enemy: bo."

    def test_a_shot_that_an_edit_took_away_is_not_told(self):
        battle = duel(23.8, thug={"ai": "cautious"}, phase="enemy")
        assert battle.ask.prompt.startswith("thug stays put and fires the rifle at vex")
        knock(battle, "vex", 10, 4.5).play("Next")
        assert told(battle).strip() == "thug stays put and has no shot."
        assert not any("vex" in reason for beat in film(battle) for reason in beat.reasons)

    def test_an_order_is_not_told_while_its_miniature_is_off_the_ghost_nor_once_it_is_dropped(self):
        battle = duel(thug={"ai": "psycho"}, phase="enemy").move("thug", 20, 20)
        assert "thug moves" not in told(battle)
        last = film(remove(battle, "thug"))[-1]
        assert (last.lines, last.reasons) == (["thug is out of the battle."], [])


def hesitating():
    """Red is pinned, and rolls to see whether it fires at Blue from its cover."""
    things = squad("blue", 10, 5, 3), squad("red", 10, north(8), 3), piece("linear", box(7, 13, 17, 13.3))
    units = {"blue": {"skulking": True}, "red": {"suppression": 3}}
    return tactics_battle.Battle(*things, units=units, opponent="solo")


def activate(battle, unit):
    battle.game.edit([Set(values={"active": [unit], "side": battle[unit].side})], interrupts=True)
    return battle


class TestSquads:
    def test_tactics_typed_observation_and_ai_dice_stand_through_a_call_from_the_menu(self):
        battle = activate(hesitating(), "red")
        battle.game.answer([6, 5])
        order = battle.ask
        assert (order.key, len(rolls(battle, "ai"))) == ("order", 1)
        restart(battle.submit("villain"))
        assert (battle.ask.prompt, battle.ask.reasons) == (order.prompt, order.reasons)
        assert (rolls(battle, "observation"), len(rolls(battle, "ai"))) == ([(6, 5)], 1)
        assert told(battle).count("red observes with 6 and 5") == 1
        assert not any(beat.reasons for beat in film(battle))

    def test_tactics_kept_dice_are_not_used_by_a_later_activation(self):
        battle = activate(hesitating(), "red")
        battle.game.answer([6, 5])
        battle.submit("villain")
        while battle.progress.active:
            battle.game.answer(obvious_answer(battle.ask))
        battle.game.edit([battle["red"].set(acted=False), battle["blue"].set(skulking=True)])
        assert activate(battle, "red").ask.key == "observation"

    @pytest.mark.parametrize("game", [tactics_battle, fubar_battle], ids=["tactics", "fubar"])
    def test_typed_hits_stand_when_a_bystander_is_taken_off(self, game):
        battle = game.Battle(squad("blue", 10, 5, 3), squad("red", 10, north(8), 3, save=4), loner("red-far", 40, 40))
        battle.activate("blue").pick("Fire at red").game.answer([6] * battle.ask.count)
        ask = battle.ask
        assert isinstance(ask, Rolling)
        assert restart(remove(battle, "red-far")).ask == ask

    def test_a_fubar_order_goes_on_when_the_first_of_the_squad_is_taken_off(self):
        battle = fubar_battle.Battle(
            fubar_battle.squad("blue", 10, 2, 3), fubar_battle.squad("red", 10, 44, 3), opponent="solo"
        )
        battle.game.edit([battle["red"].set(actions=2, acted=True), Set(values={"active": ["red"]})], interrupts=True)
        prompt = battle.ask.prompt
        assert restart(remove(battle, battle.ask.figure)).ask.prompt == prompt
        assert len(battle.ask.ghosts) == 2

    def test_an_overruled_move_is_not_told_as_made(self):
        things = loner("blue", 10, 2), loner("red", 10, 44)
        battle = activate(tactics_battle.Battle(*things, spares=False, opponent="solo"), "red")
        assert battle.ask.prompt.startswith("red: ")
        assert told(battle.pick("Leave it")).strip() == "You overrule red's move."


def test_a_step_that_is_only_worded_differently_now_is_not_taken_back():
    def rules(*facts):
        def step(now):
            yield from facts
            yield from Choose(key="go", prompt="?", options=(Option(key="yes", label="Yes"),))

        return step

    table, stun = table_of(foe("thug", 10, 30)), {"figure": "thug", "values": {"stun": 1}}
    old = Game(rules(Set(**stun, text="Stunned.")), table, 1)
    new = Game(rules(Note(text="A hit."), Set(**stun, text="It is Stunned.")), table, 1, old.log)
    assert new.log == old.log
    assert RULES_CHANGED not in [fact.text for entry in new.log for fact in entry.facts]
