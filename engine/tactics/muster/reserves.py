"""Units that are on their way: reserves, drops and teleports (pages 118 and 128)."""

import shapely

from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.sides import SIDES, other
from engine.squads.arrivals import ask_to_place, come_on
from engine.squads.deciding import decide_yes_or_no
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.damage import take_out
from engine.tactics.ground.spots import distance_to, feature_at, is_clear_of, sees_point, troops
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6
from engine.tactics.scenarios.areas import edge_of
from engine.tactics.scenarios.markers import objectives_of
from engine.tactics.troops.units import Deployment, Unit
from engine.tactics.turns.picking_points import around, pick_a_point, scattered

CLEAR_OF_UNITS = 2
FROM_ABOVE = "drop", "teleport"


def call_up_reserves(now: Now) -> Procedure[None]:
    """Roll for reserves at the end of a round. A squad and its transport are rolled for as one."""
    for side in SIDES:
        field, progress = Battlefield.of(now), Progress.of(now())
        coming = [each for each in field.forces(side) if each.markers.away == "on its way"]
        carriers = {each.markers.transport for each in coming}
        for unit in (each for each in coming if each.id not in carriers):
            if not (yield from _is_due(now, unit)):
                continue
            if side in progress.interdicted:
                yield unit.set(f"{unit.label} is held up.", is_held_up=True)
                continue
            yield from _arrive(now, unit)
            if progress.scenario.is_piecemeal and not unit.markers.due:
                break


def _is_due(now: Now, unit: Unit) -> Procedure[bool]:
    field, progress, markers = Battlefield.of(now), Progress.of(now()), unit.markers
    if markers.is_held_up or markers.due or progress.round == 1:
        return markers.is_held_up or 0 < markers.due <= progress.clock
    if not markers.is_sent_for:
        prompt, hint = f"Do you send for {unit.label}?", "From then on it is rolled for in every round."
        ask = {"key": "send for", "prompt": prompt, "hint": hint}
        if not (yield from decide_yes_or_no(field, unit.side, "Send for it", "Not yet", is_advised=True, **ask)):
            return False
        yield unit.set(is_sent_for=True)
    die = yield from d6(now, "arrival", f"{unit.label} arrives on {progress.round - 1} or less.", unit.lead)
    yield Note(text=f"{unit.label} rolls {die}, and {'is coming' if die < progress.round else 'does not arrive'}.")
    return die < progress.round


def _arrive(now: Now, unit: Unit) -> Procedure[None]:
    carrier = Battlefield.of(now).get(unit.markers.transport)
    carrier = carrier if carrier and carrier.markers.away == "on its way" else None
    body, method = carrier or unit, unit.markers.deployment
    point = yield from _from_above(now, unit, method) if method in FROM_ABOVE else _at_an_edge(now, unit)
    if point is None:
        yield unit.set(f"{unit.label} waits for another round.", is_held_up=True)
        return
    field = Battlefield.of(now)
    enemies = troops(field, other(unit.side))
    is_intercepted = method == "drop" and not is_clear_of(enemies, point, body.lead.stance.base.inradius)
    feature = feature_at(field, point) if method == "drop" and body.is_a_vehicle else None
    yield from come_on(field, body, point, f"{body.label} arrives.")
    if carrier:
        yield unit.set(away="aboard")
    if is_intercepted:
        yield Note(text="It comes down on top of the enemy.")
        yield from take_out(now, [Battlefield.of(now).combatant(body.combatants[-1].id)], "the landing")
    elif feature and distance_to(feature, point) == 0:
        yield body.lead.set(f"{body.label} is stuck at the {feature.piece.label}.", immobilised=True)
    if Battlefield.of(now).get(body.id):
        yield from ask_to_place(f"Put {body.label} on the table, where shown.")


def entry_point(field: Battlefield, unit: Unit) -> Point:
    """Return where a unit enters: on a road that leaves its edge, or else in the middle of that edge."""
    (width, depth), y = field.table.size, edge_of(field.table, unit.side)
    if unit.markers.entry != "its own edge":
        return width if unit.markers.entry == "the right flank" else 0, depth / 2
    edge = shapely.LineString([(0, y), (width, y)])
    roads = (each.footprint.shape for each in field.land.of_kind("field") if "road" in each.piece.label.lower())
    ends = (shapely.shortest_line(each, edge).centroid.x for each in roads if each.distance(edge) <= 1)
    return next(ends, width / 2), y


def _at_an_edge(now: Now, unit: Unit) -> Procedure[Point | None]:
    field = Battlefield.of(now)
    usual = entry_point(field, unit)
    if unit.markers.deployment != "flexible reserve":
        return usual
    goal = next((each.at for each in objectives_of(field, unit.side)), usual)
    prompt = f"Tap where along your edge {unit.label} comes on."
    point = yield from pick_a_point(now, unit.side, prompt, ideas=[(goal[0], usual[1])], cancel="Wait")
    return point and (point[0], edge_of(field.table, unit.side))


def _from_above(now: Now, unit: Unit, method: Deployment) -> Procedure[Point | None]:
    """Ask where a drop or teleport arrives. With nobody on the table to see for it, sight is not needed."""
    field = Battlefield.of(now)
    own = troops(field, unit.side)

    def objection(point: Point) -> str:
        feature = feature_at(field, point)
        if method == "teleport" and not is_clear_of(field.combatants, point, field.far(CLEAR_OF_UNITS)):
            return f'A teleporter cannot lock on within {CLEAR_OF_UNITS}" of a unit.'
        if method == "teleport" and feature and distance_to(feature, point) == 0:
            return "A teleporter cannot lock on in a terrain feature."
        return "None of your troops can see that point." if own and not sees_point(field, own, point) else ""

    goals, enemies = [each.at for each in objectives_of(field, unit.side)], troops(field, other(unit.side))
    centres = [*goals, *(each.figure.at for each in own[:1]), entry_point(field, unit)]
    safe = (each for centre in centres for each in around(centre, (0, 4)) if is_clear_of(enemies, each, field.far(7)))
    point = yield from pick_a_point(now, unit.side, f"Tap where {unit.label} is to arrive.", objection, safe, "Wait")
    return (yield from scattered(now, point, 1))[:2] if point and method == "drop" else point
