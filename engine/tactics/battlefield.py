"""A table with this game's units, options and lines of sight."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import chain, product
from typing import Self

import numpy as np

from engine.play.rulings import Ruling
from engine.play.wording import that_hold
from engine.squads.field import FieldOf, shape_key
from engine.squads.troops import SquadCombatant
from engine.table.arrays import Floats
from engine.table.grouping import grouped
from engine.table.pieces import Figure, Side, Table
from engine.table.scene import Scene
from engine.table.sight.hiders import Hiders
from engine.table.stances import Stances
from engine.tactics.ground.landscape import landscape_of
from engine.tactics.ground.sightings import Sighting, range_between, sightings
from engine.tactics.ground.view import View, hiders_of
from engine.tactics.objective_fields import ItemFields
from engine.tactics.options import Options
from engine.tactics.terrain_fields import Light
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.profile import NO_VEHICLE, Profile
from engine.tactics.troops.units import Markers, Unit

COHERENCY = 1
SEPARATION = 0.5
"""The inches that a figure keeps from enemies, except in an assault (page 29)."""

Rulings = Mapping[tuple[str, str], Ruling]
"""The player's own verdicts, by the ids of the firer and the figure that it looks at."""


class Battlefield(FieldOf[Combatant, Unit]):
    cohesion, link, separation = COHERENCY, COHERENCY - 0.05, SEPARATION

    options_model, markers_model, unit_class = Options, Markers, Unit
    options: Options
    markers: Mapping[str, Markers]

    def __init__(self, table: Table) -> None:
        self.land, self.is_dim = landscape_of(table.terrain), Light.of(table).is_dim
        self._sightings: dict[tuple[str, str], Sighting] = {}
        super().__init__(table)

    def heeds_facing(self, combatant: SquadCombatant) -> bool:
        return combatant.is_a_vehicle or self.options.facing

    def standing_room(self, combatant: SquadCombatant) -> Scene:
        return self.land.for_riders if "cavalry" in Profile.of(combatant.figure).rules else self.scene

    def range_between(self, one: Stances, two: Stances) -> Floats:
        return range_between(one, two, self.options)

    def far(self, distance: float) -> float:
        """Convert one of the book's distances to the scale of this battle."""
        return distance * self.options.scale

    def depth(self, unit: Unit, side: Side) -> float:
        """Return the distance from a side's table edge to the unit's nearest base."""
        edge = 0 if side == "player" else self.table.size[1]
        across = np.array([0, 1.0])
        return min(abs(each.figure.at[1] - edge) - float(each.stance.base.extent(across)) for each in unit.combatants)

    def burdens(self, combatant: Combatant) -> set[str]:
        """Return the traits of a figure's carried items that slow it (page 126)."""
        items = (ItemFields.of(each) for each in self.table.objectives if each.carrier == combatant.id)
        traits = (that_hold({"cumbersome": each.cumbersome, "human-sized": each.human_sized}) for each in items)
        return set(chain(*traits))

    def training(self, unit: Unit) -> int:
        return unit.score("training") + self.one_mind(unit.lead, "training")

    def one_mind(self, combatant: Combatant, score: str) -> int:
        """Return a clone's bonus from the highest rank of its kind on the table (page 165)."""
        ranks = {each.profile.rank for each in self.combatants if each.side == combatant.side and each.has("one mind")}
        return combatant.has("one mind") and ("epic" in ranks or (score == "training" and "major" in ranks))

    @cached_property
    def hiders(self) -> Hiders:
        return hiders_of(self.scene, self.options, self.combatants)

    def view(self, viewers: Stances, targets: Stances, hulls: Sequence[Combatant] = ()) -> View:
        """Judge sight and cover past the terrain and some vehicles, but no other figures."""
        return View(hiders_of(self.scene, self.options, hulls), viewers, targets, self.options)

    def sighting(self, firer: Combatant, target: Combatant) -> Sighting:
        if (firer.id, target.id) not in self._sightings:
            self.survey([firer], [target])
        return self._sightings[firer.id, target.id]

    def ruled(self, rulings: Rulings) -> Self:
        """Return the field with the player's verdicts in place of the rules' own."""
        if not rulings:
            return self
        ruled = copy(self)
        ruled._sightings = self._sightings | {
            ids: self.sighting(*map(self.combatant, ids)).ruled(ruling)
            for ids, ruling in rulings.items()
            if all(map(self.has, ids))
        }
        return ruled

    def survey(self, firers: Iterable[Combatant], targets: Iterable[Combatant]) -> None:
        """Work out and cache many sightings at once, which is far quicker than one by one."""
        new = (pair for pair in product(firers, targets) if (pair[0].id, pair[1].id) not in self._sightings)
        for pairs in grouped(new, lambda pair: tuple(map(shape_key, pair))):
            places = (Stances.joined([pair[end].stance for pair in pairs]) for end in (0, 1))
            found = sightings(self.hiders, self.options, pairs, *places)
            self._sightings.update(zip(((firer.id, target.id) for firer, target in pairs), found, strict=True))

    def sees(self, unit: Unit, target: Unit) -> bool:
        self.survey(unit.combatants, target.combatants)
        return any(self.sighting(*pair).sight for pair in product(unit.combatants, target.combatants))

    @cached_property
    def circles(self) -> tuple[Floats, Floats]:
        """The centre and reach of each figure's base."""
        centres = np.array([each.figure.at for each in self.combatants]).reshape(-1, 2)
        return centres, np.array([each.stance.base.reach for each in self.combatants])

    def _combatant(self, figure: Figure, index: int, company: int) -> Combatant:
        profile, markers = Profile.of(figure), self.markers.get(figure.unit or figure.id)
        kind = markers and markers.type
        is_a_vehicle = kind == "vehicle" or profile.vehicle != NO_VEHICLE
        is_alone = kind == "individual" or (company == 1 and not (kind or figure.unit))
        return Combatant(figure, self.scene.stance(figure), index, is_a_vehicle, profile, is_alone and not is_a_vehicle)

    def _faults_of(self, unit_id: str, side: Side | None) -> dict[str, object]:
        strangers = (each for each in self.markers[unit_id].attacked_by if not (each in self.markers or self.get(each)))
        return super()._faults_of(unit_id, side) | {f"names {each!r}, which is no unit": True for each in strangers}
