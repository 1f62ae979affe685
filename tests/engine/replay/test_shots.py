"""How the summary counts attacks that were not rolled die by die."""

import pytest

from engine.play.log import Replay
from engine.replay.steps import steps_of
from engine.replay.summary import summary_of
from engine.tactics.progress import Progress
from tests.support import fubar_battle, tactics_battle
from tests.support.five_parsecs_battle import beyond, duel
from tests.support.squad_battle import loner, north, squad
from tests.support.tables import foe


def counts(battle, name):
    steps = steps_of(Replay(rules="any", seed=1, start=battle.start, log=tuple(battle.game.log)))
    return next((each.shots, each.hits, each.felled) for each in summary_of(steps).figures if each.name == name)


@pytest.mark.parametrize(
    ("outcome", "expected"), [("Miss", (2, 0, 0)), ("Stunned", (2, 1, 0)), ("Casualty", (2, 1, 1))]
)
def test_an_entered_outcome_stands_for_all_of_a_weapons_shots(outcome, expected):
    assert counts(duel(vex={"weapons": ["auto rifle"]}).play("vex", outcome), "vex") == expected


@pytest.mark.parametrize(
    ("spare", "expected"), [("No shot is left", (3, 1, 1)), ("Miss", (3, 1, 1)), ("Casualty", (3, 2, 2))]
)
def test_a_spare_shot_is_one_of_the_weapons_own(spare, expected):
    battle = duel(8, foe("pal", 12, beyond(8)), vex={"weapons": ["rattle gun"]})
    assert counts(battle.play("vex", "Casualty", spare), "vex") == expected


@pytest.mark.parametrize("game", [tactics_battle, fubar_battle], ids=["tactics", "fubar"])
@pytest.mark.parametrize("hits", [0, 2])
def test_a_squad_that_enters_its_hits_has_fired_every_die(game, hits):
    battle = game.Battle(squad("blue", 10, 5, 4), squad("red", 10, north(8), 4)).activate("blue").pick("Fire at red")
    dice = battle.ask.count
    assert counts(battle.pick(str(hits)), "blue")[:2] == (dice, hits)


def test_an_attack_with_battle_luck_counts_the_set_that_was_chosen():
    battle = tactics_battle.Battle(
        loner("blue", 10, 5), loner("red", 10, 12), progress={"advantages": {"Battle Luck": 1}}
    )
    battle.game.edit([Progress.set(is_trying_luck=True)])
    battle.fire().pick("0").roll(hit=[1, 6]).pick("1")
    assert counts(battle, "blue")[:2] == (1, 1)


def test_a_flamer_that_goes_wide_has_fired():
    things = loner("blue", 10, 5, weapons=["Flame projector"]), loner("red", 10, 9)
    battle = tactics_battle.Battle(*things, units={"blue": {"suppression": 1}}).fire()
    assert ("goes wide" in battle.story, counts(battle, "blue")) == (True, (1, 0, 0))
