"""A table as this game sees it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
from pydantic import ValidationError

from engine.play.facts import Fact
from engine.play.game import Now
from engine.play.state import State
from engine.table.arrays import HAIR, Floats
from engine.table.grouping import grouped
from engine.table.pieces import Figure, Side, Table
from engine.table.records import InputError, plain_word, suggestion
from engine.table.stances import Stances
from engine.tactics.ground.landscape import landscape_of
from engine.tactics.ground.sightings import Sighting, range_between, sightings
from engine.tactics.options import Options
from engine.tactics.troops.profile import NO_VEHICLE, Profile
from engine.tactics.troops.trooper import Trooper
from engine.tactics.troops.units import Markers, Unit

COHERENCY = 1
NO_MARKERS = Markers()


class Battlefield:
    def __init__(self, table: Table) -> None:
        self.table, self.options, self.land = table, Options.of(table), landscape_of(table.terrain)
        self.markers = {record.id: _markers(record.id, json.dumps(record.extras)) for record in table.units}
        members: dict[str, list[Figure]] = {}
        for figure in table.figures:
            members.setdefault(figure.unit or figure.id, []).append(figure)
        self.troopers = [
            self._trooper(figure, index, len(members[figure.unit or figure.id]))
            for index, figure in enumerate(table.figures)
        ]
        self._by_id = {trooper.id: trooper for trooper in self.troopers}
        for unit, markers in self.markers.items():
            if markers.away and markers.waiting:
                members[unit] = list(markers.waiting)
        self._units = {unit: self._unit(unit, figures) for unit, figures in members.items()}
        self._sightings: dict[tuple[str, str], Sighting] = {}
        self._ranges: dict[int, Floats] = {}

    @staticmethod
    def on(table: Table) -> "Battlefield":
        """The same one for the same table, with all that it has worked out."""
        return _battlefield(_Same(table))

    @staticmethod
    def of(now: Now) -> "Battlefield":
        return Battlefield.on(now().table)

    def after(self, facts: Iterable[Fact]) -> "Battlefield":
        return Battlefield.on(State(self.table).after(facts).table)

    def far(self, distance: float) -> float:
        """One of the book's distances, at the scale of this battle."""
        return distance * self.options.scale

    def is_commanded(self, side: Side) -> bool:
        return side == "player" or self.options.opponent == "both sides"

    def has(self, figure: str) -> bool:
        return figure in self._by_id

    def trooper(self, figure: str) -> Trooper:
        return self._by_id.get(figure) or self._by_id[self.table.figure(figure).id]

    def get(self, unit: str | None) -> Unit | None:
        """It may be away from the table."""
        return self._units.get(unit or "")

    def still_in_play(self, units: Iterable[str]) -> list[Unit]:
        return [unit for each in units if (unit := self.get(each))]

    def unit_of(self, trooper: Trooper) -> Unit:
        return self._units[trooper.unit]

    def named(self, name: str) -> Sequence[Trooper]:
        """A figure, or all those of a unit."""
        if self.has(name):
            return [self.trooper(name)]
        for unit in self.units():
            if name == unit.id or plain_word(name) in (plain_word(unit.id), plain_word(unit.label)):
                return unit.troopers
        try:
            return [self.trooper(name)]
        except InputError:
            hint = suggestion(name, {*self._by_id, *(unit.id for unit in self.units())})
            raise InputError(f"there is no figure or unit {name!r} on the table; {hint}") from None

    def forces(self, side: Side) -> list[Unit]:
        """With those that are away."""
        return [unit for unit in self._units.values() if unit.side == side]

    def units(self, side: Side | None = None) -> list[Unit]:
        return [unit for unit in self._units.values() if side in (None, unit.side) and not unit.markers.away]

    def enemies(self, unit: Unit) -> list[Unit]:
        """Nearest first."""
        return sorted(
            (each for each in self.units() if each.side != unit.side), key=lambda each: self.apart(unit, each)
        )

    def friends(self, unit: Unit, within: float = np.inf) -> list[Unit]:
        """Nearest first."""
        near = (
            each for each in self.units(unit.side) if each.id != unit.id and self.apart(unit, each) <= within + HAIR
        )
        return sorted(near, key=lambda each: self.apart(unit, each))

    def passengers(self, vehicle: Unit) -> list[Unit]:
        aboard = (unit for unit in self._units.values() if unit.markers.away == "aboard")
        return [unit for unit in aboard if unit.markers.transport == vehicle.id]

    def ranges(self, trooper: Trooper) -> Floats:
        """To each figure on the table."""
        if trooper.index not in self._ranges:
            ranges = self._ranges[trooper.index] = np.empty(len(self.troopers))
            for batch, bodies in self._everyone:
                ranges[[each.index for each in batch]] = range_between(trooper.stance, bodies, self.options)
        return self._ranges[trooper.index]

    def apart(self, one: Unit, two: Unit) -> float:
        if one.markers.away or two.markers.away:
            return float(np.hypot(*(one.centre - two.centre)))
        return min(float(self.ranges(each)[[other.index for other in two.troopers]].min()) for each in one.troopers)

    def nearest(self, unit: Unit, to: Unit) -> Trooper:
        return min(unit.troopers, key=lambda trooper: float(np.hypot(*(trooper.figure.at - to.centre))))

    def depth(self, unit: Unit, side: Side) -> float:
        """From that side's edge to the nearest base."""
        edge = 0 if side == "player" else self.table.size[1]
        return min(
            abs(each.figure.at[1] - edge) - float(each.stance.base.extent(np.array([0, 1.0]))) for each in unit.troopers
        )

    def clusters(self, unit: Unit) -> list[list[Trooper]]:
        """A Coherent unit is one (page 25)."""
        clusters: list[list[Trooper]] = []
        for trooper in unit.troopers:
            is_near = self.ranges(trooper) <= COHERENCY + 1e-3
            joined = [cluster for cluster in clusters if any(is_near[each.index] for each in cluster)]
            clusters = [each for each in clusters if each not in joined]
            clusters.append([*(each for cluster in joined for each in cluster), trooper])
        return clusters

    def training(self, unit: Unit) -> int:
        return unit.score("training") + self.one_mind(unit.lead, "training")

    def one_mind(self, trooper: Trooper, score: str) -> int:
        """What a clone gains from the best of its kind on the table (page 165)."""
        ranks = {each.profile.rank for each in self.troopers if each.side == trooper.side and each.has("one mind")}
        return trooper.has("one mind") and ("epic" in ranks or (score == "training" and "major" in ranks))

    def sighting(self, firer: Trooper, target: Trooper) -> Sighting:
        self.survey([firer], [target])
        return self._sightings[firer.id, target.id]

    def survey(self, firers: Iterable[Trooper], targets: Iterable[Trooper]) -> None:
        """Works out many sightings at once, which is far quicker than one by one."""
        new = (pair for pair in product(firers, targets) if (pair[0].id, pair[1].id) not in self._sightings)
        for pairs in grouped(new, lambda pair: tuple(map(_body, pair))):
            places = (Stances.joined([pair[end].stance for pair in pairs]) for end in (0, 1))
            found = sightings(self.land, self.options, self.troopers, pairs, *places)
            self._sightings.update(zip(((firer.id, target.id) for firer, target in pairs), found, strict=True))

    def sees(self, unit: Unit, target: Unit) -> bool:
        self.survey(unit.troopers, target.troopers)
        return any(self.sighting(*pair).sight for pair in product(unit.troopers, target.troopers))

    @cached_property
    def circles(self) -> tuple[Floats, Floats]:
        """The centre and reach of each figure's base."""
        centres = np.array([each.figure.at for each in self.troopers]).reshape(-1, 2)
        return centres, np.array([each.stance.base.reach for each in self.troopers])

    @cached_property
    def _everyone(self) -> list[tuple[list[Trooper], Stances]]:
        return list(alike(self.troopers))

    def _trooper(self, figure: Figure, index: int, company: int) -> Trooper:
        profile, markers = Profile.of(figure), self.markers.get(figure.unit or figure.id)
        kind = markers and markers.type
        is_a_vehicle = kind == "vehicle" or profile.vehicle != NO_VEHICLE
        is_alone = kind == "individual" or (company == 1 and not (kind or figure.unit))
        return Trooper(
            figure, profile, self.land.scene.stance(figure), index, is_a_vehicle, is_alone and not is_a_vehicle
        )

    def _unit(self, unit: str, figures: Sequence[Figure]) -> Unit:
        troopers = tuple(self._by_id.get(each.id) or self._trooper(each, -1, len(figures)) for each in figures)
        if len({each.side for each in figures}) > 1:
            raise InputError(f"the unit {unit!r} has figures of both sides")
        if len(troopers) > 1 and any(each.is_a_vehicle for each in troopers):
            raise InputError(f"a vehicle is a unit of its own, and the unit {unit!r} has {len(troopers)} figures")
        name = next((record.name for record in self.table.units if record.id == unit), None)
        label = name or (figures[0].name if len(figures) == 1 else None) or unit
        return Unit(unit, label, figures[0].side, self.markers.get(unit, NO_MARKERS), troopers)


def alike(troopers: Iterable[Trooper]) -> Iterator[tuple[list[Trooper], Stances]]:
    """In batches of one shape and size."""
    return ((batch, Stances.joined([each.stance for each in batch])) for batch in grouped(troopers, _body))


def _body(trooper: Trooper) -> object:
    return trooper.stance.base, trooper.stance.height


@lru_cache(maxsize=512)
def _markers(unit: str, fields: str) -> Markers:
    try:
        return Markers.model_validate({key: value for key, value in json.loads(fields).items() if value is not None})
    except ValidationError as failure:
        error = failure.errors()[0]
        raise InputError(f"unit {unit!r}, {error['loc'][0]}: {error['msg'][0].lower()}{error['msg'][1:]}") from None


@dataclass(frozen=True)
class _Same:
    table: Table

    def __hash__(self) -> int:
        return id(self.table)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.table is self.table


@lru_cache(maxsize=8)
def _battlefield(key: _Same) -> Battlefield:
    return Battlefield(key.table)
