"""A table with FUBAR's figures, units and sight rules."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Self

from engine.fubar.ground.sightings import SightCache, UnitSighting, unit_sighting
from engine.fubar.options import Options
from engine.fubar.troops.combatant import Combatant, altitude_of, training_of
from engine.fubar.troops.profile import Profile
from engine.fubar.troops.units import COLOURS, SIDE_OF, Colour, Markers, Unit
from engine.play.rulings import Ruling
from engine.squads.field import FieldOf
from engine.squads.troops import Squad, SquadCombatant
from engine.table.contact import touching
from engine.table.pieces import Figure, Side, Table
from engine.table.shapes import CONTACT

COHESION = 3
PILE_IN = 3
STEADY_SAVE = 4
"""The save of a piloted vehicle, and of a figure that makes a last stand."""
NO_MARKERS = Markers()
SURVEYED_AT_ONCE = 6

Rulings = Mapping[tuple[str, str], tuple[Ruling, int]]
"""The player's own verdicts, each with its grade of cover, by the ids of the firer and the unit that it looks at."""


class Battlefield(FieldOf[Combatant, Unit]):
    # Figures are placed near enough that losing one does not break the chain.
    cohesion, link, separation = COHESION, 1.0, 0.5

    options_model, markers_model, unit_class = Options, Markers, Unit
    options: Options
    markers: Mapping[str, Markers]

    def __init__(self, table: Table) -> None:
        self._own = Counter(each.unit for each in table.figures if not Profile.of(each).home)
        """How many figures each unit has, apart from characters."""
        self._sightings: dict[tuple[str, str], UnitSighting] = {}
        self._opponents: dict[str, list[Unit]] = {}
        self.rulings: Rulings = {}
        super().__init__(table)

    @property
    def armies(self) -> list[Colour]:
        return [army for army in COLOURS if self.army(army)]

    def army(self, colour: Colour) -> list[Unit]:
        """Return an army's units, including those that are off the table."""
        return [each for each in self.forces() if each.army == colour]

    @property
    def enemies_of_blue(self) -> list[Unit]:
        is_alone = self.options.free_for_all
        return [each for each in self.units() if each.side == "enemy" or (is_alone and each.army != "Blue")]

    def are_foes(self, one: Squad, two: Squad) -> bool:
        if one.side != two.side or not self.options.free_for_all:
            return one.side != two.side
        return self._units[one.id].army != self._units[two.id].army

    def is_a_foe(self, combatant: SquadCombatant, other: SquadCombatant) -> bool:
        return self.are_foes(self.unit_of(combatant), self.unit_of(other))

    @cached_property
    def sight_cache(self) -> SightCache:
        hulls = [each for each in self.combatants if each.is_a_vehicle and not each.altitude]
        return SightCache(self.scene, hulls, best_only=self.options.best_cover_only)

    def sighting(self, firer: Combatant, target: Unit) -> UnitSighting:
        if (firer.id, target.id) not in self._sightings:
            self.survey(self.unit_of(firer).combatants, [target])
        sighting, ruling = self._sightings[firer.id, target.id], self.rulings.get((firer.id, target.id))
        return sighting.ruled(*ruling) if ruling else sighting

    def ruled(self, rulings: Rulings) -> Self:
        """Return the field with the player's verdicts in place of the rules' own."""
        if not rulings:
            return self
        ruled = copy(self)
        ruled.rulings = rulings
        return ruled

    def survey(self, firers: Sequence[Combatant], targets: Iterable[Unit]) -> None:
        new = [unit for unit in targets if any((each.id, unit.id) not in self._sightings for each in firers)]
        rows = self.sight_cache.sightings(firers, [each for unit in new for each in unit.combatants])
        for firer, row in zip(firers, map(iter, rows), strict=True):
            for unit in new:
                sightings = [next(row) for _ in unit.combatants]
                self._sightings[firer.id, unit.id] = unit_sighting(
                    sightings, any_will_do=self.options.fire_at_those_seen
                )

    def in_sight(self, unit: Unit) -> list[Unit]:
        """Return the enemies that any of its figures sees, nearest first."""
        enemies = self.enemies_if_present(unit)
        self.survey(unit.combatants, enemies)
        return [enemy for enemy in enemies if any(self.sighting(each, enemy).sight for each in unit.combatants)]

    def sees_an_enemy(self, unit: Unit) -> bool:
        """Tell whether any enemy is in its sight. The nearest few are tried first, as one will do."""
        enemies = self.enemies_if_present(unit)
        for first in range(0, len(enemies), SURVEYED_AT_ONCE):
            self.survey(unit.combatants, some := enemies[first : first + SURVEYED_AT_ONCE])
            if any(self.sighting(each, enemy).sight for enemy in some for each in unit.combatants):
                return True
        return False

    def strays(self, unit: Unit) -> list[SquadCombatant]:
        """Return the figures that are out of cohesion with the leader's group."""
        if unit.markers.away or len(unit) == 1:
            return []
        if self.options.tight_cohesion:
            group: list[SquadCombatant] = []
            for each in sorted(unit.combatants, key=lambda each: self.ranges(unit.leader)[each.index]):
                if all(self.ranges(each)[other.index] <= COHESION + 1e-3 for other in group):
                    group.append(each)
        else:
            group = next(cluster for cluster in self.clusters(unit) if unit.leader in cluster)
        return [each for each in unit.combatants if each not in group]

    def contacts(self, combatant: Combatant) -> list[Combatant]:
        """Return the enemy figures that a figure's base touches."""
        near = (self.combatants[each] for each in (self.ranges(combatant) <= 10 * CONTACT).nonzero()[0].tolist())
        foes = (each for each in near if self.is_a_foe(combatant, each))
        return [each for each in foes if touching(self.scene, combatant.stance, each.stance)[0]]

    def opponents(self, unit: Unit) -> list[Unit]:
        """Return the units that it is in close combat with. A vehicle is never held in close combat."""
        if unit.id not in self._opponents:
            near = [] if unit.markers.away or unit.is_a_vehicle else self.enemies(unit)
            near = [each for each in near if self.apart(unit, each) <= PILE_IN and not each.is_a_vehicle]
            touched = {other.unit for each in unit.combatants if near for other in self.contacts(each)}
            self._opponents[unit.id] = [each for each in near if each.id in (*touched, *unit.markers.fighting)]
        return self._opponents[unit.id]

    def _combatant(self, figure: Figure, index: int, company: int) -> Combatant:
        profile, unit = Profile.of(figure), figure.unit or figure.id
        markers = self.markers.get(unit, NO_MARKERS)
        is_a_vehicle = markers.type == "vehicle" or profile.chassis != "none"
        is_a_character = not is_a_vehicle and (markers.type == "individual" or profile.home is not None)
        driver, own = (is_a_vehicle and self._pilot_of(unit)) or (profile, markers)
        level = own.level if driver.level == "its unit's" else driver.level
        plot_armour = self.options.plot_armour
        has_a_pilot = is_a_vehicle and "pilot" in driver.skills
        is_a_last_stand = "last stand" in profile.skills and 2 * self._own[unit] < len(markers.members)
        saves = [
            profile.save or (6 if is_a_vehicle or "gun team" in profile.skills else None),
            STEADY_SAVE if has_a_pilot or is_a_last_stand else None,
            int(plot_armour[0]) if is_a_character and plot_armour != "none" else None,
        ]
        stance = self.scene.stance(figure)
        stance = stance.elsewhere(stance.at, stance.feet + altitude_of(profile))
        save = min(filter(None, saves), default=None)
        return Combatant(
            figure, stance, index, is_a_vehicle, profile, level, training_of(driver, level), save, is_a_character
        )

    def _faults_of(self, unit_id: str, side: Side | None) -> dict[str, object]:
        unit, army = self.get(unit_id), self.markers[unit_id].army
        is_misplaced = unit and army and SIDE_OF[army] != unit.side
        return super()._faults_of(unit_id, side) | {f"is in the {army} army, which is on the other side": is_misplaced}

    def _pilot_of(self, vehicle: str) -> tuple[Profile, Markers] | None:
        aboard = (each for each in self.markers.values() if each.away == "aboard" and each.transport == vehicle)
        riders = ((Profile.of(figure), markers) for markers in aboard for figure in markers.waiting)
        return next((rider for rider in riders if "pilot" in rider[0].skills), None)
