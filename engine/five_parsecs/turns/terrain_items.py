"""The items that change the terrain (pages 22 and 52)."""

import math
from collections.abc import Iterator

import numpy as np

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.damage import push
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.turns.movement import MAN_HEIGHT
from engine.five_parsecs.turns.picking_points import BACK, pick_point_near
from engine.play.asks import Option, Procedure, Spot, Tap
from engine.play.facts import Add, Move
from engine.play.game import Now
from engine.play.marks import Area
from engine.table.arrays import direction
from engine.table.breaches import breached
from engine.table.features import Feature
from engine.table.resting import resting_place
from engine.table.terrain import Terrain

WALL_REACH = 3 + 1
"""The furthest that the wall's middle can be: 3" to the marker that it touches, and 1" more."""
WALL_OUTLINE = (-1, -0.1), (1, -0.1), (1, 0.1), (-1, 0.1)
WALL = Terrain(id="insta-wall", name="insta-wall", kind="linear", height=MAN_HEIGHT, outline=WALL_OUTLINE)
CUT_REACH = 1
HOLE_WIDTH = 1.5
FLING_REACH, FLING_DISTANCE = 6, 3


def raise_a_wall(now: Now, user: Combatant) -> Procedure[bool]:
    point = yield from pick_point_near(user, WALL_REACH, "Tap the middle of the wall.")
    if point is None:
        return False

    def wall(heading: float) -> Terrain:
        named = WALL.model_copy(update={"id": f"insta-wall {len(now().table.terrain) + 1}"})
        return named.placed(point, math.degrees(heading), user.figure.position[2])

    heading = math.atan2(point[1] - user.figure.at[1], point[0] - user.figure.at[0]) + math.pi / 2
    while True:
        reply = yield from Spot(
            key="turn the wall",
            prompt="Tap to point the wall another way.",
            marks=(Area(role="ghost", label="", rings=(wall(heading).outline,)),),
            options=(Option(key="raise", label="Raise the wall", rank="main"), BACK),
        )
        if not isinstance(reply, Tap):
            break
        heading = math.atan2(reply.point[1] - point[1], reply.point[0] - point[0])
    if reply == BACK.key:
        return False
    yield Add(terrain=wall(heading), text="A wall springs up.")
    yield from _make_room(now)
    return True


def cuttable(field: Battlefield, user: Combatant) -> Feature | None:
    def gap(feature: Feature) -> float:
        return float(feature.walls.gap(user.stance.base, user.stance.at)[0])

    feet = user.stance.feet[0]
    solids = (
        feature
        for feature in field.scene.features
        if feature.is_solid and not feature.slope and feature.bottom <= feet < feature.top and gap(feature) <= CUT_REACH
    )
    return min((feature for feature in solids if _cut(feature, user)), key=gap, default=None)


def cut_through(field: Battlefield, user: Combatant) -> Iterator[Add]:
    if feature := cuttable(field, user):
        for number, part in enumerate(_cut(feature, user)):
            yield Add(terrain=part, text=f"{user.label} cuts a way through the {part.label}." if number == 0 else "")


def _cut(feature: Feature, user: Combatant) -> list[Terrain]:
    return breached(feature, user.stance.at[0], float(user.stance.feet[0]), HOLE_WIDTH)


def fling(now: Now, user: Combatant) -> Procedure[bool]:
    """Throw back the nearby terrain, which stays on the table, and then the figures from the outside in."""
    field, centre = Battlefield.of(now), user.stance.at[0]
    flung = sorted(field.within(FLING_REACH, field.combatant(user.id)), key=user.range_to, reverse=True)
    for feature in field.scene.features:
        outline = feature.footprint
        if outline.gap(user.stance.base, user.stance.at)[0] <= FLING_REACH and not outline.contains(centre):
            least, most = -outline.starts.min(axis=0), np.array(field.table.size) - outline.starts.max(axis=0)
            throw = FLING_DISTANCE * direction(outline.centre - centre)
            dx, dy = np.clip(throw, np.minimum(least, 0), np.maximum(most, 0)).tolist()
            yield Add(terrain=feature.piece.shifted((dx, dy)), text=f"The {feature.piece.label} is thrown back.")
    for other in flung:
        field = Battlefield.of(now)
        yield from push(field, field.combatant(other.id), other.stance.at[0] - centre, FLING_DISTANCE)
    yield from _make_room(now)
    return True


def _make_room(now: Now) -> Iterator[Move]:
    """Move any figure that is left in the air or inside terrain to where it can stand."""
    for figure in now().table.figures:
        place = resting_place(now().table, figure, figure.at, figure.elevation)
        if math.dist(place, figure.position) > 0.1:
            yield Move(figure=figure.id, path=(place,), kind="forced", text=f"{figure.label} is displaced.")
