"""A table's figures grouped into units, with the distances between them."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import compress
from typing import ClassVar, Generic, Self, TypeVar, cast

import numpy as np
from scipy.sparse.csgraph import connected_components

from engine.play.facts import Fact
from engine.play.game import Now
from engine.play.model_cache import ByIdentity
from engine.play.state import State
from engine.play.wording import first_that_holds
from engine.squads.options import SquadOptions
from engine.squads.trips import Trip, facts_of
from engine.squads.troops import Squad, SquadCombatant, SquadMarkers, T_co
from engine.table.arrays import EPSILON, Floats
from engine.table.grouping import grouped
from engine.table.pieces import Figure, Side, Table
from engine.table.records import InputError, normalized_word, suggestion
from engine.table.scene import Scene, scene_of
from engine.table.stances import Stances

U_co = TypeVar("U_co", bound=Squad, covariant=True)
T = TypeVar("T", bound=SquadCombatant)


class FieldOf(ABC, Generic[T_co, U_co]):
    cohesion: ClassVar[float]
    """The widest gap that holds a unit together."""
    link: ClassVar[float]
    """The widest gap that is left between figures when a unit is placed for the player."""
    separation: ClassVar[float]
    """The distance that figures keep from enemies, except in close combat."""

    options_model: ClassVar[type[SquadOptions]]
    markers_model: ClassVar[type[SquadMarkers]]
    unit_class: type[U_co]

    options: SquadOptions
    markers: Mapping[str, SquadMarkers]

    def __init__(self, table: Table) -> None:
        self.table, self.scene, self.options = table, scene_of(table.terrain), self.options_model.of(table)
        self.markers = {record.id: self.markers_model.of(record) for record in table.units}
        members: dict[str, list[Figure]] = {}
        for figure in table.figures:
            members.setdefault(figure.unit or figure.id, []).append(figure)
        self.combatants: Sequence[T_co] = [
            self._combatant(figure, index, len(members[figure.unit or figure.id]))
            for index, figure in enumerate(table.figures)
        ]
        self._by_id = {combatant.id: combatant for combatant in self.combatants}
        for unit, markers in self.markers.items():
            if markers.away and markers.waiting:
                members[unit] = list(markers.waiting)
        self._units = {unit: self._build_unit(unit, figures) for unit, figures in members.items()}
        self._ranges: dict[int, Floats] = {}
        self._apart: dict[object, float] = {}

    @classmethod
    def on(cls, table: Table) -> Self:
        """Return the field for a table. It is cached, with all that it has worked out."""
        return cast(Self, _field(cls, ByIdentity(table)))

    @classmethod
    def of(cls, now: Now) -> Self:
        return cls.on(now().table)

    @classmethod
    def from_a_file(cls, table: Table) -> Self:
        """Return the field for a table file, or refuse a unit that contradicts its figures or the other units."""
        field = cls.on(table)
        for record in table.units:
            if fault := first_that_holds(field._faults_of(record.id, record.side)):
                raise InputError(f"the unit {record.id!r} {fault}")
        return field

    def after(self, facts: Iterable[Fact]) -> Self:
        return self.on(State(self.table).after(facts).table)

    def after_moving(self, unit: Squad, trips: Sequence[Trip]) -> tuple[Self, U_co]:
        """Return the field and the unit as they will be once those moves are made."""
        after = self.after(facts_of(trips)) if trips else self
        return after, after.get(unit.id) or cast(U_co, unit)

    def is_commanded(self, side: Side) -> bool:
        return side == "player" or self.options.opponent == "both sides"

    def are_foes(self, one: Squad, two: Squad) -> bool:
        return one.side != two.side

    def clearance(self, mover: SquadCombatant, other: SquadCombatant, may_touch: Collection[str] = ()) -> float:
        """Return the gap that a figure keeps from another: none from a friend, or from a unit that it may touch."""
        is_a_foe = other.unit not in may_touch and self.are_foes(self.unit_of(mover), self.unit_of(other))
        return self.separation if is_a_foe else 0

    def heeds_facing(self, combatant: SquadCombatant) -> bool:
        return combatant.is_a_vehicle

    def standing_room(self, combatant: SquadCombatant) -> Scene:
        """Return the terrain as it applies to setting that figure down."""
        return self.scene

    def range_between(self, one: Stances, two: Stances) -> Floats:
        return one.range_to(two)

    def has(self, figure: str) -> bool:
        return figure in self._by_id

    def combatant(self, figure: str) -> T_co:
        return self._by_id.get(figure) or self._by_id[self.table.figure(figure).id]

    def get(self, unit: str | None) -> U_co | None:
        """Return the unit with that id, even if it is off the table."""
        return self._units.get(unit or "")

    def unit(self, unit: str) -> U_co:
        """Return a unit that is known to be in play."""
        return self._units[unit]

    def unit_with(self, figure: str) -> U_co:
        return self.unit_of(self.combatant(figure))

    def still_in_play(self, units: Iterable[str]) -> list[U_co]:
        return [unit for each in units if (unit := self.get(each))]

    def unit_of(self, combatant: SquadCombatant) -> U_co:
        return self._units[combatant.unit]

    def named(self, name: str) -> Sequence[T_co]:
        """Return the figure of that name, or all the figures of the unit of that name."""
        if self.has(name):
            return [self.combatant(name)]
        for unit in self.units():
            if name == unit.id or normalized_word(name) in (normalized_word(unit.id), normalized_word(unit.label)):
                return [self.combatant(each.id) for each in unit.combatants]
        try:
            return [self.combatant(name)]
        except InputError:
            hint = suggestion(name, {*self._by_id, *(unit.id for unit in self.units())})
            raise InputError(f"there is no figure or unit {name!r} on the table; {hint}") from None

    def forces(self, side: Side | None = None) -> list[U_co]:
        """Return a side's units, including those that are off the table."""
        return [unit for unit in self._units.values() if side in (None, unit.side)]

    def units(self, side: Side | None = None) -> list[U_co]:
        return [unit for unit in self.forces(side) if not unit.markers.away]

    def enemies(self, unit: Squad) -> list[U_co]:
        """Return the enemy units on the table, nearest first."""
        foes = (each for each in self.units() if self.are_foes(unit, each))
        return sorted(foes, key=lambda each: self.apart(unit, each))

    def enemies_if_present(self, unit: Squad | None) -> list[U_co]:
        """Return its enemies, nearest first, or none if it is destroyed or off the table."""
        return self.enemies(unit) if unit and not unit.markers.away else []

    def friends(self, unit: Squad, within: float = np.inf) -> list[U_co]:
        """Return the friendly units within that distance, nearest first."""
        friends = (each for each in self.units() if each.id != unit.id and not self.are_foes(unit, each))
        near = (each for each in friends if self.apart(unit, each) <= within + EPSILON)
        return sorted(near, key=lambda each: self.apart(unit, each))

    def passengers(self, vehicle: Squad) -> list[U_co]:
        aboard = (unit for unit in self._units.values() if unit.markers.away == "aboard")
        return [unit for unit in aboard if unit.markers.transport == vehicle.id]

    def ranges(self, combatant: SquadCombatant) -> Floats:
        """Return the range from a figure to each figure on the table."""
        if combatant.index not in self._ranges:
            ranges = self._ranges[combatant.index] = np.empty(len(self.combatants))
            for batch, bodies in self._batches:
                ranges[[each.index for each in batch]] = self.range_between(combatant.stance, bodies)
        return self._ranges[combatant.index]

    def apart(self, one: Squad, two: Squad) -> float:
        if one.markers.away or two.markers.away:
            return float(np.hypot(*(one.centre - two.centre)))
        if (pair := (one.combatants, two.combatants)) not in self._apart:
            theirs = [each.index for each in two.combatants]
            self._apart[pair] = float(np.array([self.ranges(each) for each in one.combatants])[:, theirs].min())
        return self._apart[pair]

    def nearest(self, unit: Squad, to: Squad) -> T_co:
        nearest = min(unit.combatants, key=lambda combatant: float(np.hypot(*(combatant.figure.at - to.centre))))
        return cast(T_co, nearest)

    def by_range(self, combatants: Iterable[T], targets: Sequence[SquadCombatant]) -> list[T]:
        """Sort figures by their range to the nearest of the targets."""
        return sorted(combatants, key=lambda each: min(self.ranges(each)[other.index] for other in targets))

    def clusters(self, unit: Squad) -> list[list[SquadCombatant]]:
        """Split a unit into the groups that hold together, in the order of their first figures."""
        indices = [each.index for each in unit.combatants]
        is_linked = np.array([self.ranges(each)[indices] <= self.cohesion + 1e-3 for each in unit.combatants])
        count, labels = connected_components(is_linked, directed=False)
        return [list(compress(unit.combatants, labels == label)) for label in range(count)]

    def label_of(self, unit: str) -> str:
        """Return what a unit is called, even if it has left the battle."""
        return found.label if (found := self.get(unit)) else self._name_of(unit) or unit

    def _name_of(self, unit: str) -> str | None:
        return next((record.name for record in self.table.units if record.id == unit), None)

    @abstractmethod
    def _combatant(self, figure: Figure, index: int, company: int) -> T_co:
        """Build the game's combatant for a figure. `company` is the size of its unit."""

    def _faults_of(self, unit_id: str, side: Side | None) -> dict[str, object]:
        markers, unit = self.markers[unit_id], self.get(unit_id)
        carrier = self.get(markers.transport)
        is_unknown = markers.transport and not (carrier or markers.transport in self.markers)
        return {
            f"names {markers.transport!r}, which is no unit": is_unknown,
            "is on another side than its figures": unit and side not in (None, unit.side),
            "is an individual with more than one figure": unit and markers.type == "individual" and len(unit) > 1,
            "has a transport that is not a vehicle": carrier and not carrier.is_a_vehicle,
        }

    @cached_property
    def _batches(self) -> list[tuple[list[T_co], Stances]]:
        return list(batches_by_shape(self.combatants))

    def _build_unit(self, unit: str, figures: Sequence[Figure]) -> U_co:
        combatants = tuple(self._by_id.get(each.id) or self._combatant(each, -1, len(figures)) for each in figures)
        if len({each.side for each in figures}) > 1:
            raise InputError(f"the unit {unit!r} has figures of both sides")
        if len(combatants) > 1 and any(each.is_a_vehicle for each in combatants):
            raise InputError(f"a vehicle is a unit of its own, and the unit {unit!r} has {len(combatants)} figures")
        label = self._name_of(unit) or (figures[0].name if len(figures) == 1 else None) or unit
        return self.unit_class(unit, label, figures[0].side, self.markers.get(unit) or self.markers_model(), combatants)


Field = FieldOf[SquadCombatant, Squad]


def batches_by_shape(combatants: Iterable[T]) -> Iterator[tuple[list[T], Stances]]:
    """Yield the figures in batches of one base and height, each with its stances."""
    return ((batch, Stances.joined([each.stance for each in batch])) for batch in grouped(combatants, shape_key))


def shape_key(combatant: SquadCombatant) -> object:
    return combatant.stance.base, combatant.stance.height


@lru_cache(maxsize=16)
def _field(kind: type[Field], key: ByIdentity[Table]) -> Field:
    return kind(key.thing)
