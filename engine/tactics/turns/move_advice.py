"""What advice on a player's move needs to know of this game's paces, fire and cover."""

from collections.abc import Sequence
from dataclasses import replace

from engine.squads.move_advice import MoveAdviserOf
from engine.squads.trips import Trip
from engine.table.arrays import Bools
from engine.table.stances import Stances
from engine.tactics.ai.place_ratings import count_in_cover, exposure
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.targeting import is_in_the_dark
from engine.tactics.moving.paces import pace
from engine.tactics.troops.units import Unit
from engine.tactics.turns.move_preview import MovePreview


class MoveAdviser(MoveAdviserOf[Battlefield, Unit, MovePreview]):
    def preview_of(self, trips: Sequence[Trip]) -> MovePreview:
        # A new placing ends the player's rulings.
        return MovePreview(self.field, self.preview.unit, trips, replace(self.preview.fire_options, rulings={}))

    def allowances(self, trip: Trip) -> tuple[float, float]:
        return pace(self.field, self.field.combatant(trip.figure))

    def is_hasty(self, trip: Trip) -> bool:
        return trip.figure in self.preview.dashers

    def is_plain(self, preview: MovePreview) -> bool:
        return not (
            preview.touched or preview.hauls_a_gun or any("is_spent" in each.conditions for each in preview.trips)
        )

    def volleys(self, preview: MovePreview) -> dict[str, float]:
        return {plan.target.id: plan.worth for plan in preview.plans if plan.worth}

    def reach(self) -> float:
        guns = (arm for each in self.preview.unit.combatants for arm in each.profile.guns)
        return self.field.far(max((arm.weapon.range for arm in guns), default=0))

    def known_enemies(self) -> list[Unit]:
        after = self.preview.after
        enemies = after.enemies_if_present(self.preview.moved)
        return [
            each for each in enemies if not (each.is_hidden or each.markers.uncertain or is_in_the_dark(after, each))
        ]

    def is_armed(self, enemy: Unit) -> bool:
        return any(each.profile.guns for each in enemy.combatants)

    def exposure(self, enemy: Unit, places: Stances) -> tuple[Bools, Bools]:
        after, unit = self.preview.after, self.preview.moved
        return exposure(after, after.nearest(enemy, unit), places, unit)

    def is_in_cover(self, preview: MovePreview, enemy: str) -> bool:
        return count_in_cover(preview.after, preview.moved, preview.after.unit(enemy)) == len(preview.moved)
