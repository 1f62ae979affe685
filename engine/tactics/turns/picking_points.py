"""The choice of a point on the table, by a tap or by the AI, and its scatter."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from engine.play.asks import Option, Procedure, Spot, Tap
from engine.play.dice import random_direction
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.marks import Area
from engine.play.wording import inches
from engine.table.arrays import Floats, unit_vectors
from engine.table.pieces import Side
from engine.table.records import Point, Position
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.spots import on_the_ground
from engine.tactics.ground.zones import disc
from engine.tactics.rolling import d6

SUGGESTED, CANCEL = "suggested", "cancel"


def pick_a_point(
    now: Now,
    side: Side | None,
    prompt: str,
    objection: Callable[[Point], str] = lambda point: "",
    ideas: Iterable[Point] = (),
    cancel: str = "Cancel",
) -> Procedure[Point | None]:
    """Ask for a point. The AI takes the first of `ideas` that has no objection, and a player is shown that one."""
    field, warning = Battlefield.of(now), ""
    idea = next((each for each in ideas if field.table.holds(each) and not objection(each)), None)
    if side and not field.is_commanded(side):
        return idea
    suggestion = [Option(key=SUGGESTED, label="Where it is shown", rank="main")] if idea else []
    while True:
        reply = yield from Spot(
            key="point",
            prompt=prompt,
            warnings=(warning,) if warning else (),
            marks=(Area.of(disc(idea, 1), "ghost", ""),) if idea else (),
            options=(*suggestion, Option(key=CANCEL, label=cancel, rank="plain" if idea else "main")),
        )
        if not isinstance(reply, Tap):
            return idea if reply == SUGGESTED else None
        point = on_the_ground(field, reply.point)[:2]
        if not (warning := objection(point)):
            return point


def scattered(now: Now, point: Point, bonus: int = 0) -> Procedure[Position]:
    """Scatter a point by a D6 plus `bonus` inches, in a random direction."""
    die = yield from d6(now, "scatter", "How many inches does it scatter?")
    distance = die + bonus
    yield Note(text=f"It rolls {die} for scatter, and strays {inches(Battlefield.of(now).far(distance))}.")
    way = np.array((yield from random_direction()))
    return on_the_ground(Battlefield.of(now), point + Battlefield.of(now).far(distance) * way)


def around(point: Point | Floats, distances: Iterable[float]) -> Iterator[Point]:
    """Yield points in rings around a point, at each of those distances."""
    for distance in distances:
        yield from ((x, y) for x, y in (point + distance * unit_vectors(8 if distance else 1)).round(2).tolist())
