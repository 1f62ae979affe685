"""What advice on a player's move needs to know of this game's paces, fire and cover."""

from collections.abc import Sequence

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.plans import WeaponTargets, fire_plans
from engine.fubar.moving.paces import moves_for, moves_left, pace
from engine.fubar.troops.units import ACTIONS, Unit
from engine.fubar.turns.choices import Choices
from engine.fubar.turns.move_preview import MovePreview
from engine.squads.move_advice import MoveAdviserOf
from engine.squads.pending_moves import PendingMove
from engine.squads.trips import Trip
from engine.table.arrays import Bools
from engine.table.stances import Stances


class MoveAdviser(MoveAdviserOf[Battlefield, Unit, MovePreview]):
    def __init__(self, preview: MovePreview, pending: PendingMove[Battlefield], weapon_targets: WeaponTargets) -> None:
        super().__init__(preview.field, preview, pending)
        self._weapon_targets = weapon_targets

    def preview_of(self, trips: Sequence[Trip]) -> MovePreview:
        return MovePreview(self.field, self.preview.unit, trips)

    def allowances(self, trip: Trip) -> tuple[float, float]:
        mover = self.field.combatant(trip.figure)
        one, every = (pace(self.field, mover, moves) for moves in (1, moves_left(self.preview.unit)))
        return (one.rough, every.rough) if trip.is_slowed else (one.clear, every.clear)

    def is_hasty(self, trip: Trip) -> bool:
        return moves_for(self.field, [trip]) > 1

    def is_plain(self, preview: MovePreview) -> bool:
        """Advice measures, and cannot promise a place that the die for difficult ground may put out of reach."""
        is_left_to_a_die = not preview.unit.is_a_vehicle and any(trip.is_slowed for trip in preview.trips)
        return not (preview.hides_ranges or is_left_to_a_die or preview.after.opponents(preview.moved))

    def volleys(self, preview: MovePreview) -> dict[str, float]:
        if not Choices(preview, self._weapon_targets, {}, ()).may_fire:
            return {}
        plans = fire_plans(preview.after, preview.moved, self._weapon_targets)
        return {plan.target.id: plan.worth for plan in plans}

    def reach(self) -> float:
        unit = self.preview.unit
        return max(each.longest_range for each in unit.combatants) if unit.markers.actions == ACTIONS else 0

    def known_enemies(self) -> list[Unit]:
        return self.preview.after.enemies_if_present(self.preview.moved)

    def is_armed(self, enemy: Unit) -> bool:
        return any(each.profile.arms for each in enemy.combatants)

    def exposure(self, enemy: Unit, places: Stances) -> tuple[Bools, Bools]:
        after, unit = self.preview.after, self.preview.moved
        watcher = after.nearest(enemy, unit)
        view = after.sight_cache.view(watcher.stance, places, watcher.id, unit.lead.id)
        return view.sight, view.is_in_the_open

    def is_in_cover(self, preview: MovePreview, enemy: str) -> bool:
        sightings = (preview.after.sighting(each, preview.moved) for each in preview.after.unit(enemy).combatants)
        return all(each.cover or not each.sight for each in sightings)
