"""The Evolving Objective battle: what a marker asks is not known until infantry reach it (pages 80 and 81)."""

import math
from typing import ClassVar

import shapely

from engine.play.asks import Procedure
from engine.play.facts import Note, Set
from engine.play.forms import HEADING_SEPARATOR
from engine.play.game import Now
from engine.table.arrays import EPSILON
from engine.table.features import Feature
from engine.table.pieces import Objective
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import gap_to_point
from engine.tactics.ground.spots import feature_named, gap_to_feature, troops
from engine.tactics.objective_fields import MarkerFields
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6, on_a_table
from engine.tactics.scenarios.goal_rules import GoalRules, Moment
from engine.tactics.scenarios.markers import HOLDING_RANGE, feature_of, gap_to_marker, nearest_to

BELT, ZONES = 12, 6
CONTESTED, FAR_FROM_FRIENDS = 6, 12
UNKNOWN = f"Evolving{HEADING_SEPARATOR}Unknown"
KINDS_BY_ROLL = "Scout", "Sweep", "Capture", "Capture", "Hold", "Interact"


def belts(field: Battlefield) -> list[int]:
    """Return the belt of each first objective, counted from 0 at the player's edge. A shallow table has two belts."""
    count = max(round(field.table.size[1] / field.far(BELT)), 2)
    return list(range(count))[:ZONES] if count > 3 else [1, 1, count - 1]


class Evolving(GoalRules):
    label: ClassVar[str] = "?"
    order: ClassVar[str] = "Reach a marker with infantry, to learn what it is."
    follows_on: ClassVar[int | None] = None

    def begin(self) -> Procedure[str | None]:
        if not self.markers:
            site = yield from self._distant_site() if self.goal.is_a_follow_on else self._site_in_belt()
            yield self.mark(self.label, site, side=None)
        (marker,) = self.markers
        yield Set.objective(self.now().table, self.as_marked(marker.model_copy(update={"name": self.label})), "")
        return self.order

    def as_marked(self, marker: Objective) -> Objective:
        return marker

    def follow_up(self) -> Procedure[str | None]:
        if self.goal.is_a_follow_on or not self.follows_on:
            return None
        die = yield from d6(self.now, "follow-on", f"Another objective follows on {self.follows_on}+.")
        yield Note(text=f"A {die}: {'another' if die >= self.follows_on else 'no further'} objective follows.")
        return (yield from _roll_kind(self.now)) if die >= self.follows_on else None

    def is_occupied(self) -> bool:
        field, on_foot = self.field, [each for each in self.own if not (each.is_a_vehicle or each.markers.gave_ground)]
        gaps = (gap_to_marker(field, unit.combatants, each) for unit in on_foot for each in self.markers)
        return any(gap <= field.far(HOLDING_RANGE) + EPSILON for gap in gaps)

    def _site_in_belt(self) -> Procedure[Feature | Point]:
        """Roll for a site in this goal's belt, passing over any zone that has a marker already."""
        field, (width, depth) = self.field, self.field.table.size
        if given := feature_named(field, self.goal.place):
            return given
        rows = belts(field)
        number = sum(each.kind.startswith("Evolving") for each in Progress.of(self.now()).goals) - 1
        belt = rows[number] if number < len(rows) else 1 + number % max(rows)
        south, north = (depth * edge / (max(rows) + 1) for edge in (belt, belt + 1))
        first = yield from d6(self.now, "zone", "Which sixth of the table's width")
        columns = ((first - 1 + step) % ZONES for step in range(ZONES))
        zones = [shapely.box(width * each / ZONES, south, width * (each + 1) / ZONES, north) for each in columns]
        markers = field.table.objectives
        empty = (each for each in zones if not any(each.covers(shapely.Point(one.at)) for one in markers))
        zone, taken = next(empty, zones[0]), {MarkerFields.of(each).terrain for each in markers}
        for feature in nearest_to(field, zone.centroid):
            is_inside = feature.footprint.shape.intersects(zone) and south <= feature.footprint.centre[1] <= north
            if is_inside and feature.piece.id not in taken:
                return feature
        return zone.centroid.x, zone.centroid.y

    def _distant_site(self) -> Procedure[Feature | Point]:
        field, (width, depth) = self.field, self.field.table.size
        own = troops(field, self.goal.side)
        gaps = {each: gap_to_feature(own, each) if own else math.inf for each in field.land.landmarks}
        far = [each for each, gap in gaps.items() if gap > field.far(FAR_FROM_FRIENDS)]
        feature = (yield from self.any_of(far)) or max(gaps, key=lambda each: gaps[each], default=None)
        corners = [(width * x, depth * y) for x in (0.2, 0.8) for y in (0.2, 0.8)]
        return feature or max(corners, key=lambda each: gap_to_point(own, each) if own else 0)


class Unknown(Evolving):
    def advance(self, moment: Moment) -> Procedure[None]:
        if self.is_reached(on_foot=True):
            yield from self.reveal()

    def reveal(self) -> Procedure[None]:
        yield self.update(kind=(yield from _roll_kind(self.now)))
        words = yield from EVOLVING[self.goal.label](self.now, self.id).begin()
        yield self.update(f"The objective turns out to be {self.goal.label}. {words}", words=words)


class Scout(Evolving):
    label, order = "Scout", "Reach it with infantry."

    def is_done(self, moment: Moment) -> bool:
        return self.is_reached(on_foot=True)


class Sweep(Evolving):
    label, order, follows_on = "Sweep", f'End a round with no enemy within {CONTESTED}" of it.', 6

    def is_done(self, moment: Moment) -> bool:
        return moment == "round" and self.is_clear(CONTESTED)


class Capture(Evolving):
    label, order, follows_on = "Capture", f'End a round with infantry within {HOLDING_RANGE}" of it.', 5

    def is_done(self, moment: Moment) -> bool:
        return moment == "round" and self.is_occupied()


class Hold(Evolving):
    label, follows_on = "Hold", 5
    order = f'End a round with infantry within {HOLDING_RANGE}" of it, and no enemy within {CONTESTED}".'

    def is_done(self, moment: Moment) -> bool:
        return moment == "round" and self.is_occupied() and self.is_clear(CONTESTED)


class Interact(Evolving):
    label, order, follows_on = "Interact", "Touch it with infantry, and pass a Savvy test.", 3

    def as_marked(self, marker: Objective) -> Objective:
        """Make the marker a task. In a feature that can be entered, it is done at the centre."""
        feature = feature_of(self.field, marker)
        is_inside = feature and feature.kind in ("area", "interior")
        fields = MarkerFields(touch=True, task=True)
        return (fields.changed(terrain=None) if is_inside else fields).on(marker)


def _roll_kind(now: Now) -> Procedure[str]:
    die = yield from on_a_table(now, "objective's nature", 6, lambda die: KINDS_BY_ROLL[die - 1])
    return f"Evolving{HEADING_SEPARATOR}{KINDS_BY_ROLL[die - 1]}"


EVOLVING: dict[str, type[GoalRules]] = {
    each.__name__: each for each in (Unknown, Scout, Sweep, Capture, Hold, Interact)
}
