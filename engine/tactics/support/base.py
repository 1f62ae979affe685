"""The base of every Support option."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from engine.play.asks import Procedure
from engine.play.game import Now
from engine.play.sides import other
from engine.table.arrays import Floats, direction
from engine.table.pieces import Side
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.spots import sees_point, troops
from engine.tactics.progress import Progress, Request
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit


@dataclass(frozen=True)
class Caller:
    field: Battlefield
    progress: Progress
    combatant: Combatant

    @property
    def side(self) -> Side:
        return self.combatant.side

    @property
    def unit(self) -> Unit:
        return self.field.unit_of(self.combatant)

    @property
    def own(self) -> list[Combatant]:
        return troops(self.field, self.side)

    @property
    def theirs(self) -> list[Combatant]:
        return troops(self.field, other(self.side))

    def sees(self, unit: Unit) -> bool:
        return unit is self.unit or self.field.sees(self.unit.only([self.combatant]), unit)

    def enemies_in_sight(self) -> list[Unit]:
        """Return the enemy units that the caller sees, nearest first."""
        return list(filter(self.sees, self.field.enemies(self.unit)))


class Proposal(NamedTuple):
    choice: str = ""
    point: Point | None = None


class Support:
    summary: str

    def choices(self, caller: Caller) -> dict[str, str]:
        """Return the option's variants or targets, with their labels. It cannot be called while there are none."""
        return {"": ""}

    def is_aimed(self, choice: str) -> bool:
        return False

    def objection(self, caller: Caller, point: Point) -> str:
        """Return the reason why it cannot be aimed at a point, or "" if it can."""
        is_seen = sees_point(caller.field, [caller.combatant], point)
        return "" if is_seen else f"{caller.combatant.label} cannot see that point."

    def proposals(self, caller: Caller) -> Iterable[Proposal]:
        """Return the ways in which the AI would use it, best first."""
        raise NotImplementedError

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        raise NotImplementedError


class Aimed(Support):
    def is_aimed(self, choice: str) -> bool:
        return True


def aim_of(request: Request) -> Point:
    assert request.point
    return request.point


def between(one: Floats, two: Floats, inches: float) -> Point:
    """Return the point that is so many inches from the first, towards the second."""
    x, y = (one + inches * direction(two - one)).round(2).tolist()
    return x, y
