"""One figure's move."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, Self

from engine.placing.squad_moves import ROUGH_GROUND_TOLERANCE
from engine.play.asks import Placement
from engine.play.facts import Fact, Move, Set
from engine.play.marks import Ghost, Trail
from engine.play.ruleset import OrderedMove
from engine.squads.troops import Squad
from engine.table.arrays import ground_length
from engine.table.records import Position
from engine.table.routes import Route

LEEWAY = 0.15
"""The combined error of a player's hand and the camera, in inches."""
Condition = Literal["moved", "scaled", "is_spent"]
"""A field of the figure's profile that a move can set."""


@dataclass(frozen=True)
class Trip:
    figure: str
    path: tuple[Position, ...]
    cost: float
    heading: float | None = None
    uncertainty: float = 0
    is_slowed: bool = False
    """Whether it crosses rough ground or reverses."""
    conditions: tuple[Condition, ...] = ()
    """The flags that it sets on the figure, besides `moved`."""
    fall: float = 0
    """The height that the figure jumps down."""
    warnings: tuple[str, ...] = ()

    @classmethod
    def along(cls, figure: str, route: Route) -> Self:
        return cls(figure, route.path, round(route.total, 2), is_slowed=route.in_difficult >= ROUGH_GROUND_TOLERANCE)

    @property
    def end(self) -> Position:
        return self.path[-1]

    @property
    def length(self) -> float:
        return ground_length(self.path)

    def path_for(self, distance: float) -> tuple[Position, ...]:
        """Return the start of the path, up to that distance along the ground."""
        path = [self.path[0]]
        for start, end in pairwise(self.path):
            if (leg := math.dist(start[:2], end[:2])) > distance:
                x, y, z = (round(one + (two - one) * distance / leg, 4) for one, two in zip(start, end, strict=True))
                return *path, (x, y, z)
            path, distance = [*path, end], distance - leg
        return tuple(path)

    def share_of(self, share: float) -> tuple[Position, ...]:
        return self.path if share >= 1 else self.path_for(float(share) * self.length)

    @property
    def goes_somewhere(self) -> bool:
        """Whether the figure changes place, rather than only turning."""
        return self.cost > LEEWAY or self.length > LEEWAY

    @property
    def facts(self) -> list[Fact]:
        move = Move(
            figure=self.figure, path=self.path, cost=self.cost, heading=self.heading, uncertainty=self.uncertainty
        )
        flags = ("moved", *self.conditions) if self.goes_somewhere else self.conditions
        return [move, Set(figure=self.figure, values=dict.fromkeys(flags, True))] if flags else [move]

    @property
    def put(self) -> Placement:
        return Placement(figure=self.figure, at=self.end, heading=self.heading)

    def ghost(self, *, has_arrived: bool = False) -> Ghost:
        return Ghost(
            figure=self.figure, at=self.end[:2], heading=self.heading, role="arrived" if has_arrived else "awaited"
        )

    def trail(self, **fields: str) -> Trail:
        return Trail.along(self.path, **fields)


def facts_of(trips: Iterable[Trip]) -> list[Fact]:
    return [fact for trip in trips for fact in trip.facts]


def longest(trips: Iterable[Trip]) -> float:
    return max((trip.cost for trip in trips), default=0)


def as_ordered(unit: Squad, trips: Sequence[Trip]) -> tuple[OrderedMove, ...]:
    headings = {each.id: each.figure.heading for each in unit.combatants}
    return tuple(
        OrderedMove(
            figure=trip.figure,
            path=tuple(point[:2] for point in trip.path),
            heights=tuple(point[2] for point in trip.path),
            cost=trip.cost,
            heading=headings[trip.figure] if trip.heading is None else trip.heading,
        )
        for trip in trips
    )
