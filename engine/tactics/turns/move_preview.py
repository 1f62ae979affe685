"""The actions that an unconfirmed move allows, and the rules that it breaks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from engine.play.marks import Mark
from engine.play.wording import inches
from engine.squads.inspection import NEAR_TARGETS
from engine.squads.marks import reach_areas
from engine.squads.previews import MovePreviewOf
from engine.squads.trips import LEEWAY, Trip, longest
from engine.tactics.ai.assessment import has_no_handler
from engine.tactics.battlefield import SEPARATION, Battlefield
from engine.tactics.firing.plans import FireOptions, FirePlan, fire_plans
from engine.tactics.marks import arcs
from engine.tactics.moving.drives import Drives
from engine.tactics.moving.paces import Gait, pace
from engine.tactics.moving.squads import march_of, may_reach
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.turns import activation
from engine.tactics.turns.actions import ActionHandler
from engine.tactics.turns.assault import opponents

CONCEALED_WITHIN = 1


class MovePreview(MovePreviewOf[Battlefield, Unit]):
    def __init__(self, field: Battlefield, unit: Unit, trips: Sequence[Trip], fire_options: FireOptions) -> None:
        super().__init__(field, unit, trips)
        self.hauls_a_gun = any(field.combatant(trip.figure).crewed_gun and trip.goes_somewhere for trip in trips)
        self._paces = {trip: pace(field, field.combatant(trip.figure), hauls_a_gun=self.hauls_a_gun) for trip in trips}
        self._gaits = {trip: each.gait(trip) for trip, each in self._paces.items()}
        self.gait = max(self._gaits.values(), default=Gait.STILL)
        self.dashers = [trip.figure for trip, gait in self._gaits.items() if gait > Gait.WALK]
        is_spent = all(each.profile.is_spent for each in self.moved.combatants)
        self.may_act = self.gait <= Gait.WALK and not (self.hauls_a_gun or is_spent)
        self.fire_options = replace(fire_options, is_dashing=self.gait == Gait.DASH)

    @property
    def _may_fire(self) -> bool:
        return self.may_act or (self.fire_options.is_dashing and self.unit.has("guerillas"))

    @cached_property
    def plans(self) -> list[FirePlan]:
        return fire_plans(self.after, self.moved, self.fire_options) if self._may_fire else []

    @cached_property
    def enemies_to_look_at(self) -> list[Unit]:
        """The enemies that it can fire at, and the nearest others, which the player may rule that it sees."""
        is_armed = any(each.profile.guns for each in self.moved.combatants)
        enemies = self.after.enemies_if_present(self.moved) if is_armed and self._may_fire else []
        targets = {plan.target.id for plan in self.plans}
        return [each for number, each in enumerate(enemies) if number < NEAR_TARGETS or each.id in targets]

    @property
    def haste(self) -> str:
        return "Keep the move anyway" if self.gait > Gait.DASH else "Move Out" if self.unit.is_a_vehicle else "Dash"

    @property
    def heading(self) -> str:
        if self.gait == Gait.STILL:
            return f"{self.unit.label}: {'act' if self.unit.markers.away else 'move it, or act where it stands'}."
        return f"{self.unit.label} has moved {inches(longest(self.trips))}."

    @property
    def hint(self) -> str:
        if self.unit.markers.away:
            return ""
        walk, dash = pace(self.field, self.unit.gunner or self.unit.lead)
        if self.gait == Gait.DASH and len(self.unit) > 1:
            return f"{self.field.combatant(self.dashers[0]).label} has gone over {inches(walk)}, which makes it a Dash."
        if self.unit.gunner:
            return f"The gun can be moved {inches(walk)}, or else fired."
        haste = "Move Out" if self.unit.is_a_vehicle else "Dash"
        return f"It can go {inches(walk)} and act, or {haste} {inches(dash)}."

    def plain_actions(self) -> Iterator[tuple[str, str, ActionHandler]]:
        unit, options = self.unit, self.field.options
        if self._may_fall_back:
            yield "fall back", "Fall Back", activation.fall_back
        if not self.may_act or unit.markers.away:
            return
        must_be_still = unit.is_a_vehicle or options.strict_overwatch
        is_armed = any(each.profile.guns and not each.profile.is_spent for each in self.moved.combatants)
        if options.overwatch and is_armed and not (must_be_still and self.gait > Gait.STILL):
            yield "overwatch", "Overwatch", activation.watch
        if unit.is_a_vehicle:
            return
        if unit.suppression:
            yield "regroup", "Regroup", activation.regroup
        yield "scan", "Scan", activation.scan
        if options.skulk and all(map(self._is_concealed, self.moved.combatants)):
            yield "skulk", "Skulk", activation.skulk

    @cached_property
    def touched(self) -> list[Unit]:
        """The enemies that the move has brought it into contact with, which starts an assault."""
        return opponents(self.after, self.moved) if self.gait > Gait.STILL and not self.unit.is_a_vehicle else []

    def within_a_charge(self) -> list[Unit]:
        if self.unit.is_a_vehicle or self.unit.markers.away or self.hauls_a_gun:
            return []
        return [each for each in self.field.enemies(self.unit) if may_reach(self.field, self.unit, each)]

    def warnings(self) -> Iterator[str]:
        after, unit = self.after, self.moved
        for trip in self.trips:
            yield from trip.warnings
        for trip in self._too_far:
            combatant, (walk, dash) = self.field.combatant(trip.figure), self._paces[trip]
            limit = f"{inches(walk)} that way" if trip.is_slowed else inches(dash)
            yield f"{combatant.label} has gone {inches(trip.cost)}, and can go {limit}."
        if self.gait == Gait.STILL:
            return
        if len(after.clusters(unit)) > 1:
            yield "The unit is not Coherent yet: its figures are too far apart."
        is_close = any(after.apart(unit, each) < SEPARATION - LEEWAY for each in after.enemies(unit))
        if is_close and not (unit.is_a_vehicle or self.touched):
            yield f"Only an assault comes within {inches(SEPARATION)} of an enemy."
        if has_no_handler(self.field, self.unit):
            yield "With no handler near, it only guards its place or attacks."

    def marks(self) -> Iterator[Mark]:
        yield from super().marks()
        for each in () if self.unit.markers.away else self.moved.combatants:
            yield from arcs(self.after, each)

    def reach(self) -> Iterator[Mark]:
        unit = self.unit
        if unit.is_a_vehicle and not unit.markers.away:
            drives = Drives(self.field, unit.lead)
            yield from reach_areas(unit, drives.at[drives.may_fire], drives.at, "Move Out")
        elif not unit.markers.away:
            march = march_of(self.field, unit.combatants)
            yield from reach_areas(unit, march.within(march.walking), march.within(march.running), "Dash")

    @property
    def _too_far(self) -> list[Trip]:
        limit = Gait.FALL_BACK if self._may_fall_back else Gait.DASH
        return [trip for trip, gait in self._gaits.items() if gait > limit]

    @cached_property
    def _may_fall_back(self) -> bool:
        """Whether the move can be a Fall Back, in which every figure that moves ends nearer its own edge."""
        if not self.field.options.fall_back or self.gait == Gait.STILL or self.unit.is_a_vehicle or self.hauls_a_gun:
            return False
        back = -1 if self.unit.side == "player" else 1
        moves = (trip for trip in self.trips if trip.goes_somewhere)
        is_backwards = all(back * (trip.end[1] - trip.path[0][1]) > LEEWAY for trip in moves)
        in_reach = all(trip.cost <= 2 * each.walk + LEEWAY for trip, each in self._paces.items())
        is_slowed = any(trip.is_slowed and gait > Gait.WALK for trip, gait in self._gaits.items())
        return is_backwards and in_reach and not is_slowed

    def _is_concealed(self, combatant: Combatant) -> bool:
        base, at = combatant.stance.base, combatant.stance.at
        footprints = (each.footprint for each in self.field.land.features if each.kind != "field")
        return any(each.gap(base, at, CONCEALED_WITHIN)[0] <= CONCEALED_WITHIN for each in footprints)
