"""Asks the player for a point on the table."""

from collections.abc import Callable

import shapely

from engine.five_parsecs.figures.combatant import Combatant
from engine.play.asks import Option, Procedure, Spot, Tap
from engine.play.facts import Fact
from engine.play.marks import Area, Mark
from engine.table.records import Point

BACK = Option(key="back", label="Back")


def pick_point(
    prompt: str, warning_for: Callable[[Point], str], *marks: Mark, trying: tuple[Fact, ...] = ()
) -> Procedure[Point | None]:
    """Ask for a point, and return None if the player backs out. They can insist on a point that has a warning."""
    point: Point | None = None
    while True:
        insist = [Option(key="insist", label="Use that point anyway")] if point is not None else []
        warnings = (warning_for(point),) if point else ()
        reply = yield from Spot(
            key="point", prompt=prompt, warnings=warnings, marks=marks, trying=trying, options=(*insist, BACK)
        )
        if not isinstance(reply, Tap):
            return point if reply == "insist" else None
        point = reply.point
        if not warning_for(point):
            return point


def pick_point_near(
    combatant: Combatant, reach: float, prompt: str, fault: Callable[[Point], str] = lambda point: ""
) -> Procedure[Point | None]:
    ring = combatant.stance.base.polygon(combatant.figure.at, reach)

    def warning_for(point: Point) -> str:
        return fault(point) if shapely.intersects_xy(ring, *point) else f'That is more than {reach:g}" away.'

    return (yield from pick_point(prompt, warning_for, Area.of(ring, "reach", f'{reach:g}"')))
