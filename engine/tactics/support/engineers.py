"""The Engineers Support option (page 67). What they do depends on what is at the chosen point."""

from collections.abc import Iterator

import numpy as np
import shapely

from engine.play.asks import Procedure
from engine.play.facts import Fact, Note, Set
from engine.play.game import Now
from engine.play.wording import first_that_holds
from engine.squads.wrecks import Wreck
from engine.table.breaches import cut_through
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.doors import doors
from engine.tactics.components.hazards import hazards
from engine.tactics.ground.landscape import is_rough
from engine.tactics.ground.spots import is_clear_of
from engine.tactics.ground.zones import shape_of, without
from engine.tactics.progress import Request
from engine.tactics.scenarios.areas import edge_of
from engine.tactics.support.base import Aimed, Caller, Proposal, aim_of, between
from engine.tactics.terrain_fields import AnyHazard

MIN_ENEMY_DISTANCE = 8
SPAN, WIDTH = 6, 2.5
NEAR = 1


class Engineers(Aimed):
    summary = "Clear a hazard, a wreck or a path, bridge a gap, or open or block a door"

    def objection(self, caller: Caller, point: Point) -> str:
        """Return the reason why they cannot work at a point. It is enough to see the near side of a door or wall."""
        field, edge = caller.field, edge_of(caller.field.table, caller.side)
        front = max(abs(each.figure.at[1] - edge) for each in caller.own)
        is_safe = is_clear_of(caller.theirs, point, field.far(MIN_ENEMY_DISTANCE))
        objections = {
            "It must be behind your most forward unit.": abs(point[1] - edge) > front,
            f'It is within {MIN_ENEMY_DISTANCE}" of the enemy.': not is_safe,
            "There is nothing there for engineers to do.": not _work_at(field, point),
        }
        seen_at = between(np.array(point), np.array(caller.combatant.figure.at), NEAR)
        unseen = super().objection(caller, point) and super().objection(caller, seen_at)
        return first_that_holds(objections) or unseen

    def proposals(self, caller: Caller) -> Iterator[Proposal]:
        return (Proposal(point=each.pose[0]) for each in hazards(caller.field.table))

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        yield _work_at(Battlefield.of(now), aim_of(request)) or Note(text="The engineers find nothing to do.")


def _work_at(field: Battlefield, point: Point) -> Fact | None:
    table, spot = field.table, shapely.Point(point)
    if door := next((each for each in doors(field) if each.line.distance(spot) <= NEAR), None):
        if door.token:
            return door.opened(table, "Engineers open the door.")
        return door.shut(table, "barricaded", "Engineers block the door.")
    there = [each for each in table.terrain if shape_of(each).distance(spot) <= NEAR / 2]
    for piece in (each for each in there if (AnyHazard.find(each) or Wreck.find(each)) and each.marker != "cloud"):
        return without(table, [piece], f"Engineers clear the {piece.label}.")
    for piece in (each for each in there if not each.marker and each.kind != "interior" and not each.crest):
        if piece.impassable or is_rough(piece) or piece.kind in ("linear", "individual"):
            others = [each for each in table.terrain if each is not piece]
            left = cut_through(piece, point, field.far(SPAN), WIDTH)
            return Set.terrain([*others, *left], f"Engineers make a way through the {piece.label}.")
    return None
