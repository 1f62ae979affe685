"""A unit's move that is not confirmed yet, and the overlays that look ahead."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Generic, cast

from engine.play.asks import Option, Place
from engine.play.marks import Mark
from engine.play.ruleset import Overlay
from engine.play.shading import Threat, threat_map
from engine.play.wording import inches
from engine.squads.field import T, U_co
from engine.squads.marks import cohesion_gaps, trails
from engine.squads.pending_moves import F
from engine.squads.trips import Trip, facts_of, longest
from engine.squads.troops import SquadOf
from engine.table.arrays import Bools
from engine.table.stances import Stances

MAX_VOLLEYS = 4
"""An overlay lists at most this many volleys each way."""


class MovePreviewOf(ABC, Generic[F, U_co]):
    """The table before and after a move that the player is trying. Each game adds what the move allows."""

    def __init__(self, field: F, unit: U_co, trips: Sequence[Trip]) -> None:
        self.field, self.unit, self.trips = field, unit, tuple(trips)
        self.after, moved = field.after_moving(unit, trips)
        self.moved = cast(U_co, moved)

    @property
    @abstractmethod
    def heading(self) -> str: ...

    @abstractmethod
    def warnings(self) -> Iterator[str]: ...

    @abstractmethod
    def reach(self) -> Iterator[Mark]:
        """Mark where some figure of the unit could end its move."""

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
            backdrop=self.reach,
            options=tuple(each.model_copy(update={"rank": "main"}) if each.key == main else each for each in options),
            **fields,
        )

    def overlay(self, cost: str, own: Iterable[str], incoming: Sequence[str], fire: Iterable[Mark]) -> Overlay:
        """Show the move as a question, with a remark on its cost and the lines that tell of the fire each way."""
        lines = (
            f"Getting there takes {inches(longest(self.trips))}{cost}",
            *self.warnings(),
            *own,
            *(incoming or ["No enemy could fire at it there without moving."]),
        )
        marks = (*self.marks(), *(trip.ghost() for trip in self.trips), *fire)
        return Overlay(title=f"What if {self.unit.label} went there", lines=lines, marks=marks)


def unit_threats(
    field: F,
    enemies: Iterable[SquadOf[T, Any]],
    range_of: Callable[[T], float],
    exposure: Callable[[F, T, Stances], tuple[Bools, Bools]],
) -> Overlay:
    """Shade the ground under enemy fire. Each unit is judged by its figure with the longest range."""
    firers = (max(unit.combatants, key=range_of) for unit in enemies)
    threats = (Threat(each.stance, range_of(each), partial(exposure, field, each)) for each in firers if range_of(each))
    return threat_map(field.scene, field.table.size, threats)
