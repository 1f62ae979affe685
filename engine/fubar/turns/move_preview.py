"""The actions that an unconfirmed move takes, and the rules that it breaks."""

from collections.abc import Iterator, Sequence

from engine.fubar.battlefield import Battlefield
from engine.fubar.moving.drives import Drives
from engine.fubar.moving.infantry import march_of
from engine.fubar.moving.paces import free_to_move, moves_for, moves_left, pace
from engine.fubar.troops.units import Unit
from engine.play.marks import Mark
from engine.play.wording import counted, first_that_holds, inches
from engine.squads.marks import reach_areas
from engine.squads.previews import MovePreviewOf
from engine.squads.trips import LEEWAY, Trip, longest


class MovePreview(MovePreviewOf[Battlefield, Unit]):
    def __init__(self, field: Battlefield, unit: Unit, trips: Sequence[Trip]) -> None:
        markers = unit.markers
        self.may_move = not (markers.away or markers.must_charge or markers.is_a_second_roll or field.opponents(unit))
        self._is_refused = bool(trips) and not self.may_move
        trips = trips if self.may_move else ()
        super().__init__(field, unit, trips)
        self.hides_ranges = field.options.declare_first
        """Whether distances must stay hidden until an action is declared."""
        self.moves = bool(trips) if self.hides_ranges else min(moves_for(field, trips), unit.markers.actions)
        self._most = moves_left(unit) if self.may_move else 0

    @property
    def enemies(self) -> list[Unit]:
        """The enemy units, nearest first, or by name if the order would give a distance away."""
        enemies = self.field.enemies(self.unit)
        return sorted(enemies, key=lambda each: each.label) if self.hides_ranges else enemies

    @property
    def heading(self) -> str:
        unit, markers = self.unit, self.unit.markers
        if self.trips:
            return f"{unit.label} has moved{'' if self.hides_ranges else f' {inches(longest(self.trips))}'}."
        states = {
            f"{unit.label} is aboard.": markers.away,
            f"{unit.label} is in close combat.": self.field.opponents(unit),
            f"{unit.label} must charge.": markers.must_charge,
            f"{unit.label} may go On Guard or charge.": markers.is_a_second_roll,
        }
        return first_that_holds(states) or f"{unit.label} has {counted(markers.actions, 'action')}."

    @property
    def hint(self) -> str:
        if not self._most:
            return ""
        if any(trip.is_slowed for trip in self.trips):
            on_foot = 'That is difficult ground, which takes D6" off.'
            return "That is at half speed." if self.unit.is_a_vehicle else on_foot
        one, all_ = (inches(pace(self.field, self.unit.lead, moves).clear) for moves in (1, self._most))
        if self.trips and not self.hides_ranges:
            return f"That takes {counted(self.moves, 'action')}."
        if self.trips:
            return f"One action takes it {one}{f', and both {all_}' if self._most > 1 else ''}. Say which you used."
        with_both = f", or {all_} with both" if self._most > 1 else ""
        return f"Move it up to {one} with one action{with_both}, or act where it stands."

    def warnings(self) -> Iterator[str]:
        field, unit = self.field, self.moved
        if self._is_refused:
            yield f"{unit.label} cannot make an ordinary move now."
        free = {each.id for each in free_to_move(self.unit) if self._most}
        for trip in self.trips:
            yield from trip.warnings
            if "scaled" in trip.conditions and unit.markers.weapons_fired:
                yield f"{field.combatant(trip.figure).label} cannot use a skill in an activation in which it has fired."
            if trip.figure not in free:
                yield f"{field.combatant(trip.figure).label} cannot move now."
            elif trip in self._too_far:
                reach = pace(field, field.combatant(trip.figure), self._most)
                limit = inches(reach.rough if trip.is_slowed else reach.clear)
                yield f"{field.combatant(trip.figure).label} has gone {inches(trip.cost)}, and can go {limit}."
        if self.trips and not self.hides_ranges and (strays := self.after.strays(unit)):
            yield f"Out of cohesion: {counted(len(strays), 'figure')}, each -1 to activate. Close the marked gap."
        nearest = min((self.after.apart(unit, each) for each in self.after.enemies(unit)), default=9)
        if self.trips and not unit.is_a_vehicle and nearest < field.separation - LEEWAY:
            yield "Only a charge goes into contact."

    def marks(self) -> Iterator[Mark]:
        if self.hides_ranges:
            yield from (trip.trail(role="allowed") for trip in self.trips)
        else:
            yield from super().marks()

    def reach(self) -> Iterator[Mark]:
        """Mark where some figure of the unit could end its move, with the best roll for difficult ground."""
        field, unit, moves = self.field, self.unit, 0 if self.hides_ranges else self._most
        if moves and unit.is_a_vehicle:
            drives = Drives(field, unit.lead, moves)
            yield from reach_areas(unit, drives.at[drives.is_one_move], drives.at, "Full speed")
        elif moves and (movers := free_to_move(unit)):
            marches = [march_of(field, movers, each, guess=1) for each in sorted({1, moves})]
            near, far = (each.within(each.running) for each in (marches[0], marches[-1]))
            yield from reach_areas(unit, near, far, "Two moves")

    @property
    def _too_far(self) -> list[Trip]:
        paces = ((trip, pace(self.field, self.field.combatant(trip.figure), self._most)) for trip in self.trips)
        return [trip for trip, reach in paces if not (self.hides_ranges or reach.allows(trip))]
