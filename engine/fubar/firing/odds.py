"""The exact odds of a volley. A spread is an array of the chances of none, one, two and so on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import cycle, repeat

import numpy as np
from numpy.polynomial.polynomial import polyadd, polypow

from engine.fubar.firing.losses import default_split, hit_order
from engine.fubar.firing.plans import FirePlan
from engine.fubar.firing.shot import Hit, Shot, hit_chance, roll_needed
from engine.fubar.troops.units import Unit
from engine.play.wording import counted, listed, percent
from engine.squads.wording import with_other_fire
from engine.table.arrays import Floats

SIXES_IN_A_ROW = 14
"""The odds of an Arc weapon follow this many 6s in a row. More are rarer than one in ten thousand million."""


@cache
def _one_die(to_hit: int, expertise: int, *, arcs: bool) -> Floats:
    on_a_six = 6 * hit_chance(max(to_hit, 6), expertise)
    otherwise = hit_chance(to_hit, expertise) - on_a_six / 6
    spread: Floats = np.ones(1)
    for _ in range(SIXES_IN_A_ROW if arcs else 1):
        spread = polyadd([5 / 6 - otherwise, otherwise], np.convolve([1 - on_a_six, on_a_six], spread) / 6)
    return spread


def _hits(shot: Shot) -> Floats:
    return polypow(_one_die(shot.to_hit, shot.firer.training.expertise, arcs=shot.arcs), shot.dice)


def _after_saves(hits: Floats, chances: Iterable[float]) -> Floats:
    """Return the spread of unsaved hits. Each successive hit gets through with the next of the chances."""
    total, through = np.zeros(len(hits)), np.ones(1)
    for likelihood, chance in zip(hits, chances, strict=False):
        total[: len(through)] += likelihood * through
        through = np.convolve(through, [1 - chance, chance])
    return total


def unsaved_hits(shots: Sequence[Shot]) -> Floats:
    """Return the spread of unsaved hits from shots that are all at one unit."""
    target = shots[0].target
    if target.is_a_machine:
        damaging = (each for each in shots if not each.hit.is_on_the_crew)
        each_shot = (_after_saves(_hits(shot), repeat(shot.hit.gets_through(target.lead))) for shot in damaging)
        return reduce(np.convolve, each_shot, np.ones(1))
    return _after_saves(reduce(np.convolve, map(_hits, shots)), cycle(map(Hit().gets_through, hit_order(target))))


def casualties(target: Unit, unsaved: Floats) -> Floats:
    """Return the spread of casualties, if the owner takes suppression first."""
    lost = [default_split(target, hits).lost for hits in range(len(unsaved))]
    return np.bincount(lost, unsaved, target.strength + 1).astype(float)


def mean_of(spread: Floats) -> float:
    return float(spread @ np.arange(len(spread)))


def odds_of(plan: FirePlan) -> str:
    """Say which dice a volley rolls at its target, and what is likely to come of them."""
    shots, target = plan.at_the_target, plan.target
    unsaved = unsaved_hits(shots)
    if target.is_a_machine:
        outcome = f"{percent(1 - unsaved[0])} chance to damage it"
    else:
        deadly = casualties(target, unsaved)[1:].sum()
        outcome = f"{percent(1 - unsaved[0])} chance that a hit gets through"
        outcome += f", {percent(deadly)} of a casualty" if deadly else ""
    elsewhere = sum(shot.dice for shot in plan.shots if shot.target.id != target.id)
    return with_other_fire(f"Roll {_dice_in_words(shots)}. {outcome}", elsewhere)


def _dice_in_words(shots: Sequence[Shot]) -> str:
    """List the dice by what they need, as in "2 dice for 4+ and 1 for 6+"."""
    dice = Counter[str]()
    for shot in sorted(shots, key=lambda shot: shot.to_hit):
        dice[roll_needed(shot.to_hit, shot.firer.training.expertise)] += shot.dice
    (needs, count), *others = dice.items()
    return listed([f"{counted(count, 'die', 'dice')} for {needs}", *(f"{more} for {roll}" for roll, more in others)])
