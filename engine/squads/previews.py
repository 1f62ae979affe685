"""A unit's move that is not confirmed yet, and the overlays that look ahead."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, cast

from engine.play.asks import Option, Place
from engine.play.marks import Mark
from engine.play.ruleset import Overlay
from engine.squads.field import U_co
from engine.squads.marks import cohesion_gaps, trails
from engine.squads.pending_moves import F
from engine.squads.trips import Trip, facts_of

MAX_VOLLEYS = 4
"""An overlay lists at most this many volleys each way."""
NO_THREAT = "No enemy could fire at it from where they are."


class MovePreviewOf(ABC, Generic[F, U_co]):
    """The table before and after a move that the player is trying. Each game adds what the move allows."""

    def __init__(self, field: F, unit: U_co, trips: Sequence[Trip]) -> None:
        self.field, self.unit, self.trips = field, unit, tuple(trips)
        self.after, moved = field.after_moving(unit, trips)
        self.moved = cast(U_co, moved)

    @property
    @abstractmethod
    def heading(self) -> str: ...

    @property
    @abstractmethod
    def _too_far(self) -> list[Trip]: ...

    def marks(self) -> Iterator[Mark]:
        yield from trails(self.trips, self._too_far)
        yield from cohesion_gaps(self.after, [self.moved])

    def ask(self, key: str, options: Iterable[Option], main: str, **fields: Any) -> Place:
        """Build the ask for the unit's action, with the option `main` as the main button."""
        is_present = not self.unit.markers.away
        return Place(
            key=key,
            prompt=self.heading,
            figure=self.unit.lead.id if is_present else None,
            movers=tuple(each.id for each in self.unit.combatants if is_present),
            trying=tuple(facts_of(self.trips)),
            options=tuple(each.model_copy(update={"rank": "main"}) if each.key == main else each for each in options),
            **fields,
        )

    def overlay(self, lines: Iterable[str], fire_marks: Iterable[Mark]) -> Overlay:
        marks = (*self.marks(), *(trip.ghost() for trip in self.trips), *fire_marks)
        return Overlay(title=f"What if {self.unit.label} went there", lines=tuple(lines), marks=marks)
