"""What each figure or unit did in a battle, and how the dice treated it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

from engine.play.facts import Rolled
from engine.play.log import Standing
from engine.replay.steps import ReplayStep
from engine.table.arrays import ground_length
from engine.table.pieces import Side

RESULTS = {"player": "Won", "enemy": "Lost", "draw": "Drawn"}


@dataclass
class Luck:
    """The successes against the odds, over every die that had a number to reach."""

    dice: int = 0
    successes: int = 0
    expected: float = 0
    variance: float = 0

    def count(self, roll: Rolled) -> None:
        if roll.needs is not None and 1 < roll.needs <= roll.sides:
            chance = (roll.sides - roll.needs + 1) / roll.sides
            self.dice += len(roll.dice)
            self.successes += sum(die >= roll.needs for die in roll.dice)
            self.expected += chance * len(roll.dice)
            self.variance += chance * (1 - chance) * len(roll.dice)

    @property
    def verdict(self) -> str:
        """A word for the luck. Within one standard deviation of the odds, it is fair."""
        surplus = self.successes - self.expected
        return "fair" if abs(surplus) <= math.sqrt(self.variance) else "lucky" if surplus > 0 else "unlucky"

    def __str__(self) -> str:
        return f"{self.successes} of {self.dice}, {self.expected:.0f} expected: {self.verdict}" if self.dice else ""


@dataclass
class Tally:
    name: str
    side: Side
    luck: Luck
    distance: float = 0
    """The inches that it moved across the ground of its own accord."""
    shots: int = 0
    hits: int = 0
    """How many of those shots hit."""
    blows: int = 0
    """Hits in close combat."""
    felled: int = 0
    fate: str = ""
    """How it left play, which is empty while it is in play."""
    figure: str = ""
    """Its id, or that of a unit's first figure."""


@dataclass(frozen=True)
class Summary:
    figures: list[Tally]
    """A tally for each figure, or for each unit of several."""
    luck: dict[Side, Luck]


def outcome(standing: Standing) -> str:
    if standing.result:
        return f"{RESULTS.get(standing.result, 'Over')} in round {standing.round}"
    return f"Unfinished, in round {standing.round}" if standing.round else "Not begun"


def summary_of(steps: Sequence[ReplayStep]) -> Summary:
    figures = {name: figure for step in steps for name, figure in step.figures.items()}
    tallies = {figure.id: Tally(figure.label, figure.side, Luck(), figure=figure.id) for figure in figures.values()}
    luck: dict[Side, Luck] = {"player": Luck(), "enemy": Luck()}

    for step in steps:
        _count_step(step, tallies, luck)
    units: dict[str, list[Tally]] = {}
    for figure in figures.values():
        units.setdefault(figure.unit or figure.id, []).append(tallies[figure.id])
    names = unit_names(steps)
    rows = [_together(names.get(unit, unit), each) if len(each) > 1 else each[0] for unit, each in units.items()]
    return Summary(sorted(rows, key=lambda tally: tally.side != "player"), luck)


def _count_step(step: ReplayStep, tallies: Mapping[str, Tally], luck: Mapping[Side, Luck]) -> None:
    for gone in (tallies[each.id] for each in step.state.removed if not each.stowed):
        gone.fate = gone.fate or f"Left in round {step.standing.round}"
    for move in step.moves:
        if move.kind == "move" and move.figure in tallies:
            tallies[move.figure].distance += ground_length(move.path)
    for shot in step.shots.values():
        if firer := tallies.get(shot.by):
            firer.shots += shot.shots
            if shot.shots:
                firer.hits += shot.hits or 0
            else:
                firer.blows += shot.hits or 0
    for roll in step.dice:
        if roller := tallies.get(roll.figure or ""):
            roller.luck.count(roll)
            luck[roller.side].count(roll)
    for casualty in step.casualties:
        if victim := tallies.get(casualty.figure.id):
            victim.fate = f"Fell in round {step.standing.round}"
        if (killer := tallies.get(casualty.by or "")) and killer.side != casualty.figure.side:
            killer.felled += 1
    for figure in step.table.figures:
        tallies[figure.id].fate = ""


def unit_names(steps: Sequence[ReplayStep]) -> dict[str, str]:
    return {unit.id: unit.name or unit.id for step in steps for unit in step.table.units}


def _together(name: str, members: Sequence[Tally]) -> Tally:
    """Add up the tallies of a unit's figures. A unit has gone as far as its furthest figure."""
    luck = Luck(*map(sum, zip(*(astuple(each.luck) for each in members), strict=True)))
    counts = {field: sum(getattr(each, field) for each in members) for field in ("shots", "hits", "blows", "felled")}
    gone = sum(bool(each.fate) for each in members)
    fate = f"Lost {'all' if gone == len(members) else f'{gone} of'} {len(members)}" if gone else ""
    first, distance = members[0], max(each.distance for each in members)
    return Tally(name, first.side, luck, distance, **counts, fate=fate, figure=first.figure)
