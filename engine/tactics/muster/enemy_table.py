"""Random enemy forces (pages 62 and 63)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.play.asks import Procedure
from engine.play.catalogue import row_of
from engine.play.dice import break_tie
from engine.play.game import Now
from engine.tactics.armies.designs import Enlisted, points_of
from engine.tactics.armies.kinds import TEMPLATES, unit_count
from engine.tactics.rolling import on_a_table
from engine.tactics.scenarios.scenario import unfit_for_a_skirmish

INFANTRY = "Infantry squad"
TEAMS = "Laser cannon team", "Auto-cannon team", "Mortar team"
BIG_TANKS = "Medium tank", "Grav medium tank", "Heavy tank"
OUTNUMBERED = 3
MAX_ROLLS = 60


@dataclass(frozen=True)
class Strengths:
    """The units of each side so far, by the names of their kinds."""

    yours: Sequence[str]
    theirs: Sequence[str]
    your_count: float
    has_objectives: bool
    is_a_skirmish: bool = False

    @property
    def their_count(self) -> float:
        return sum(map(unit_count, self.theirs))

    def allows(self, units: Sequence[str]) -> bool:
        """Return whether the scenario has room for those units as well."""
        force = (Enlisted.named(each, "Human") for each in (*self.theirs, *units))
        return not (self.is_a_skirmish and unfit_for_a_skirmish(list(force)))

    def joined_by(self, units: Sequence[str]) -> "Strengths":
        return replace(self, theirs=[*self.theirs, *units])


def _of_type(units: Sequence[str], kind: str) -> int:
    return sum(TEMPLATES[part].type == kind for unit in units for part in unit.split("+"))


def encounter(die: int, sides: Strengths) -> list[tuple[str, ...]]:
    """Return the units for a roll, each as its equally likely kinds. The epic character is 41-45, as on page 64."""
    one: list[tuple[str, ...]] = [(INFANTRY,)]
    behind, two = sides.your_count - sides.their_count, 2 * one
    rows: dict[int, list[tuple[str, ...]]] = {
        10: two if behind >= OUTNUMBERED else one,
        20: [*two, ("Major Leader",)],
        30: [("Recon squad",)],
        40: [(f"{INFANTRY} + APC", f"{INFANTRY} + IFV")],
        45: [("Epic Leader and Hero",), *(one if behind - 0.5 >= OUTNUMBERED else [])],
        50: [("Heavy tank",) if any(each in BIG_TANKS for each in sides.yours) else TEAMS],
        60: one if _of_type(sides.theirs, "vehicle") >= 2 else [("Armored car", "Light walker")],
        70: [("Medium tank",)] if _of_type(sides.theirs, "squad") else two,
        80: [*one, ("Medium tank",)],
        90: [("Light tank",)] if _of_type(sides.yours, "vehicle") >= 2 else [],
        100: [("Storm squad",), *(one if behind > 0 else [])] if sides.has_objectives else [],
    }
    return row_of(rows, die)


def roll_an_encounter(now: Now, sides: Strengths) -> Procedure[list[str]]:
    def words(die: int) -> str:
        return ", ".join(" or ".join(kinds) for kinds in encounter(die, sides)) or "Nobody"

    die = yield from on_a_table(now, "enemy", 100, words)
    units = []
    for kinds in encounter(die, sides):
        units.append((yield from break_tie(kinds, "enemy", "Which kind")))
    return units if sides.allows(units) else []


def force_by_count(now: Now, sides: Strengths) -> Procedure[list[str]]:
    for _ in range(MAX_ROLLS):
        larger = sides.joined_by((yield from roll_an_encounter(now, sides)))
        if larger.their_count > sides.your_count + 1:
            break
        if (sides := larger).their_count >= sides.your_count:
            break
    return list(sides.theirs) or [INFANTRY] * 2


def force_by_points(now: Now, sides: Strengths, species: str, budget: float) -> Procedure[list[str]]:
    """Roll a force from the Enemy Table up to a budget, skipping units that cost too much."""
    for _ in range(MAX_ROLLS):
        for unit in (yield from roll_an_encounter(now, sides)):
            if points_of(unit, species) <= budget:
                sides, budget = sides.joined_by([unit]), budget - points_of(unit, species)
        if budget < points_of("Major Leader", species):
            break
    return list(sides.theirs) or [INFANTRY]
