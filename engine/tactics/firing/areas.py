"""The figures that a blast or a stream catches (page 35)."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import shapely

from engine.squads.field import batches_by_shape
from engine.table.arrays import EPSILON, direction
from engine.table.lines import Lines
from engine.table.records import Point, Position
from engine.table.sight.visibility import is_in_sight
from engine.table.stances import spot_at
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.shot import Shot
from engine.tactics.troops.combatant import Combatant

BLAST = 2
HUMAN_HEIGHT = 1.25


def near_the_blast(field: Battlefield, point: Position, radius: float = BLAST) -> list[Combatant]:
    spot = spot_at(point[:2], point[2])
    near = (field.combatants[index] for index in spot.may_come_within(field.far(radius), *field.circles))
    return [each for each in near if spot.range_to(each.stance)[0] <= field.far(radius) + EPSILON]


def in_the_blast(field: Battlefield, point: Position, radius: float = BLAST) -> dict[Combatant, int]:
    """Return the figures in a blast, with the number that hits each. Anything solid as tall as a figure shields it."""
    spot, caught = spot_at(point[:2], point[2]), {}
    for batch, bodies in batches_by_shape(near_the_blast(field, point, radius)):
        view, is_exposed = field.view(spot, bodies), is_in_sight(field.land.solids, spot, bodies)
        for combatant, is_open, is_caught in zip(batch, view.sight & ~view.cover, is_exposed, strict=True):
            if is_caught:
                caught[combatant] = 5 - int(is_open) - is_indoors(field, point)
    return dict(sorted(caught.items(), key=lambda each: each[0].index))


def is_indoors(field: Battlefield, point: Position) -> bool:
    return any(each.encloses(np.array([point[:2]]), np.array([point[2]]))[0] for each in field.land.rooms)


def best_point(shots: Sequence[Shot]) -> tuple[Position, float] | None:
    """Return the best aiming point, on a figure or between two, with the Kill Points that it expects.

    Return None if every point would endanger friends.
    """
    field, firer = shots[0].field, shots[0].firer
    worth = {shot.target: shot.expected for shot in shots}
    places = [shot.target.stance.position() for shot in shots[:6]]
    between = (np.mean(pair, axis=0).round(3).tolist() for pair in combinations(places, 2) if pair[0][2] == pair[1][2])
    scores = {}
    for point in (*places, *((x, y, z) for x, y, z in between)):
        caught = near_the_blast(field, point)
        if is_worth_the_risk(firer, caught):
            usual = shots[0].expected / 2
            scores[point] = sum(worth.get(each, usual) * (-2 if each.side == firer.side else 1) for each in caught)
    return max(scores.items(), key=lambda each: each[1], default=None)


def best_stream(shots: Sequence[Shot]) -> tuple[Shot, int]:
    """Return the shot whose stream catches most enemies, and how many. Each friend counts as two against it."""
    firer, streams = shots[0].firer, []
    for shot in shots:
        _, caught = stream(shot)
        if is_worth_the_risk(firer, caught):
            streams.append((shot, sum(-2 if each.side == firer.side else 1 for each in caught)))
    return max(streams, key=lambda each: each[1], default=(shots[0], 0))


def is_worth_the_risk(firer: Combatant, caught: Sequence[Combatant]) -> bool:
    return firer.profile.lifeform.is_ruthless or all(each.side != firer.side for each in caught)


def stream(shot: Shot) -> tuple[tuple[Point, Point], list[Combatant]]:
    """Return a stream's line and the figures that it touches.

    It ends at full range, or at terrain as tall as a human.
    """
    field, firer = shot.field, shot.firer
    along = direction(shot.target.stance.at - firer.stance.at)
    start = firer.stance.at + along * firer.stance.base.chord(along, 0.0)[1][:, None]
    feet = np.stack([firer.stance.feet, shot.target.stance.feet], axis=1)
    lines = Lines(start, start + along * shot.reach, feet, feet + HUMAN_HEIGHT)
    reach = shot.reach
    for whole, feature in ((each, part) for each in field.land.features for part in each.plain_parts):
        passage = lines.through(feature.footprint, feature.bottom, feature.top)
        is_a_floor = whole.is_uneven and feature.kind == "block"
        if (
            feature.is_solid
            and not (feature.slope or is_a_floor)
            and feature.top - feet.max() >= HUMAN_HEIGHT - EPSILON
        ):
            stop = float(passage.boundary[0])
            gaps = [opening for _, opening in whole.doorways]
            if np.isfinite(stop) and not any(gap.distance(lines.point(np.array([stop])))[0] < 0.15 for gap in gaps):
                reach = min(reach, stop)
    (x, y), (end_x, end_y) = start[0].tolist(), (start + along * reach)[0].tolist()
    line = shapely.LineString([(x, y), (end_x, end_y)])
    near = (field.combatants[index] for index in firer.stance.may_come_within(reach, *field.circles))
    top, bottom = feet.max() + HUMAN_HEIGHT, feet.min()
    level = (each for each in near if each.stance.feet[0] <= top and each.stance.heads[0] >= bottom)
    touched = [each for each in level if each.id != firer.id and each.outline().intersects(line)]
    return ((x, y), (end_x, end_y)), touched
