"""One figure's move, and what it leaves the figure free to do."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Self

from engine.placing.manoeuvres import BRUSH_WITH_ROUGH
from engine.play.asks import Put
from engine.play.facts import Fact, Move, Set
from engine.play.marks import Ghost, Trail
from engine.table.arrays import ground_length
from engine.table.records import Position
from engine.table.routes import Route
from engine.tactics.moving.paces import Pace

LEEWAY = 0.15
"""A hand and a camera are out by this much between them."""


class Gait(IntEnum):
    STILL = auto()
    WALK = auto()
    DASH = auto()
    FALL_BACK = auto()
    TOO_FAR = auto()


@dataclass(frozen=True)
class Trip:
    figure: str
    path: tuple[Position, ...]
    cost: float
    heading: float | None = None
    uncertainty: float = 0
    cannot_dash: bool = False
    """It is in rough ground, or reverses."""
    is_all_it_does: bool = False
    fall: float = 0
    """How far it jumps down."""
    warnings: tuple[str, ...] = ()

    @classmethod
    def along(cls, figure: str, route: Route) -> Self:
        return cls(figure, route.path, round(route.total, 2), cannot_dash=route.in_difficult >= BRUSH_WITH_ROUGH)

    @property
    def end(self) -> Position:
        return self.path[-1]

    @property
    def goes_somewhere(self) -> bool:
        """It does not if it only turns."""
        return self.cost > LEEWAY or ground_length(self.path) > LEEWAY

    def gait(self, pace: Pace) -> Gait:
        if not self.goes_somewhere:
            return Gait.STILL
        cost = self.cost - LEEWAY - self.uncertainty
        if cost <= pace.walk:
            return Gait.WALK
        if self.cannot_dash:
            return Gait.TOO_FAR
        return Gait.DASH if cost <= pace.dash else Gait.FALL_BACK if cost <= 2 * pace.walk else Gait.TOO_FAR

    @property
    def facts(self) -> list[Fact]:
        move = Move(
            figure=self.figure, path=self.path, cost=self.cost, heading=self.heading, uncertainty=self.uncertainty
        )
        flags = {"moved": self.goes_somewhere, "is_spent": self.is_all_it_does}
        values = {flag: True for flag, is_so in flags.items() if is_so}
        return [move, *[Set(figure=self.figure, values={**values})] * bool(values)]

    @property
    def put(self) -> Put:
        return Put(figure=self.figure, at=self.end, heading=self.heading)

    def ghost(self, *, has_arrived: bool = False) -> Ghost:
        return Ghost(
            figure=self.figure, at=self.end[:2], heading=self.heading, role="arrived" if has_arrived else "awaited"
        )

    def trail(self, **fields: str) -> Trail:
        return Trail.along(self.path, **fields)


def facts_of(trips: Iterable[Trip]) -> list[Fact]:
    return [fact for trip in trips for fact in trip.facts]
