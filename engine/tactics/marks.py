"""Draws firing arcs and lines of fire on the table."""

from collections.abc import Iterator

import numpy as np
import shapely

from engine.play.marks import Area, Mark
from engine.play.wording import counted
from engine.squads.hulls import forwards
from engine.squads.marks import line_of_fire
from engine.table.grouping import grouped
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.areas import stream
from engine.tactics.firing.blasts import blast_circle
from engine.tactics.firing.plans import FirePlan
from engine.tactics.firing.shot import FIELD_OF_VIEW
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.weapons import ARCS

ARC_LENGTH = 8


def arcs(field: Battlefield, combatant: Combatant) -> Iterator[Area]:
    mounts = [arm.mount for arm in combatant.profile.guns if combatant.is_a_vehicle]
    spans = {ARCS[mount]: mount for mount in mounts if mount in ARCS}
    is_facing = field.options.facing and field.is_commanded(combatant.side) and not combatant.is_a_vehicle
    for (right, left), label in ({(-FIELD_OF_VIEW / 2, FIELD_OF_VIEW / 2): ""} if is_facing else spans).items():
        rim = combatant.figure.at + ARC_LENGTH * forwards(combatant.figure.heading + np.linspace(right, left, 9))
        yield Area.of(shapely.Polygon([combatant.figure.at, *rim]), "arc", label and f"{label} arc")


def fire_marks(plan: FirePlan) -> Iterator[Mark]:
    """Draw a line to each unit under fire, and any blasts and streams."""
    for firings in grouped(plan.firings, lambda firing: firing.unit):
        shot = max(firings, key=lambda firing: firing.worth).shot
        numbers = sorted({firing.shot.to_hit or 0 for firing in firings if not firing.shot.weapon.has("stream")})
        if not plan.unit.markers.away:
            label = " or ".join(f"{number}+" for number in numbers) or "hits"
            shots, is_chosen = (
                counted(sum(each.shot.shots for each in firings), "shot"),
                firings[0].unit == plan.target.id,
            )
            yield line_of_fire(
                shot.firer, shot.target, shot.sighting.cover, label=label, detail=shots, chosen=is_chosen
            )
    for firing in plan.firings:
        if firing.point:
            yield blast_circle(plan.field, firing.point)
        elif firing.shot.weapon.has("stream"):
            yield Area.of(shapely.LineString(stream(firing.shot)[0]).buffer(0.12), "blast", "")
