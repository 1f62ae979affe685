"""Offers snap fire at an enemy in the middle of its move (page 10)."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from engine.five_parsecs.ai.attacks import best_gun
from engine.five_parsecs.ai.orders import move_facts
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.volley import Volley
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.firing.aim import Aim, Firer
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.turns.activations import finish_activation
from engine.five_parsecs.turns.attacks import rulings
from engine.five_parsecs.turns.picking_points import pick_point
from engine.play.asks import Dice, Menu, Placement, Procedure
from engine.play.game import Now
from engine.play.marks import Ghost, Trail
from engine.play.rulings import Ruling, ruling_note
from engine.play.state import State
from engine.table.arrays import EPSILON, Ints, length
from engine.table.chosen_routes import route_through
from engine.table.pieces import Table
from engine.table.records import Point
from engine.table.routes import DECIMALS, Route
from engine.table.shapes import CONTACT

STEP_STRIDE = 4
PLACEMENT_TOLERANCE = 0.5


class SnapShot(NamedTuple):
    """A holding figure's shot, with the step of the mover's route at which it is taken."""

    step: int
    shot: Shot


class RemainingMove(NamedTuple):
    """The rest of a move that was not stopped, and where the player put the miniature instead of firing."""

    route: Route
    put: Placement | None = None


def snap_shots(field: Battlefield, mover: Combatant, route: Route) -> list[SnapShot]:
    """List each holding figure's best shot. The earliest is first, so that taking it costs nobody else theirs."""
    holders = [other for other in field.opponents(mover) if other.profile.holding and not other.profile.acted]
    steps = np.flatnonzero(route.can_stop & (route.cost > 0))[::-STEP_STRIDE][::-1]
    if field.options.no_snap_fire or field.options.referee or not len(steps):
        return []
    found = (snap for holder in holders for snap in _best_snap_shot(field, holder, mover, route, steps))
    return sorted(found, key=lambda snap: (snap.step, -snap.shot.chances[1]))


def _best_snap_shot(
    field: Battlefield, holder: Combatant, mover: Combatant, route: Route, steps: Ints
) -> Iterator[SnapShot]:
    """Yield the holder's easiest shot along the route, if it has one. Of equal shots, the earliest is taken."""
    guns = [gun for gun in holder.ready_guns if not gun.uses]
    places = mover.stance.elsewhere(route.at[steps].round(DECIMALS), route.z[steps].round(DECIMALS))
    aim = Aim(Firer.standing(field, holder), places, mover.index)
    numbers = {gun: np.where(aim.range > CONTACT, aim.to_hit(gun), np.inf) for gun in guns}
    easiest = np.min([*numbers.values(), np.full(len(steps), np.inf)], axis=0)
    row = int(easiest.argmin())
    if easiest[row] <= 6:
        gun = best_gun({gun: int(each[row]) for gun, each in numbers.items() if np.isfinite(each[row])})
        snap = _snap_shot_at(field.table, holder.id, mover.id, route, int(steps[row]), gun)
        if snap.shot.to_hit is not None:
            yield snap


def _snap_shot_at(table: Table, holder: str, mover: str, route: Route, step: int, gun: Weapon | None) -> SnapShot:
    there = Battlefield(State(table).after(move_facts(mover, route.until(step))).table)
    return SnapShot(step, Shot(there, there.combatant(holder), there.combatant(mover), gun))


def offer_snap_fire(now: Now, figure: str, route: Route) -> Procedure[RemainingMove | None]:
    """Offer each holding figure its shot. Return the rest of the move, or None if the mover was stopped."""
    while True:
        field = Battlefield.of(now)
        mover = field.combatant(figure)
        offered = snap_shots(field, mover, route)
        if not offered:
            return RemainingMove(route)
        snap, reply = yield from _offer(field.table, mover, route, offered)
        if snap is None or isinstance(reply, Placement):
            return RemainingMove(route, reply if isinstance(reply, Placement) else None)

        firer, part = snap.shot.firer, route.until(snap.step)
        yield from move_facts(figure, part)
        places = {each.id: each.position for each in now().table.figures}
        yield from Volley(snap.shot).resolve(now, reply)
        if not Battlefield.of(now).combatant(firer.id).ready_guns:
            yield from finish_activation(now, firer.id, sheds_stun=True)
        if not now().table.has(figure):
            return None
        after = Battlefield.of(now).combatant(figure)
        if after.profile.stun > mover.profile.stun:
            return None
        route = route.since(snap.step)
        if any(each.position != places.get(each.id) for each in now().table.figures):
            if (resumed := _after_a_push(Battlefield.of(now), figure, route)) is None:
                return None
            route = resumed


def _after_a_push(field: Battlefield, figure: str, rest: Route) -> Route | None:
    """Find the rest of a route after a push. It has the same goal, or stops short if a figure was pushed there."""
    mover = field.combatant(figure)
    walker = field.walker(mover, field.speed(mover), *field.opponents(mover))
    goals = (rest.until(int(step)).path[-1:] for step in np.flatnonzero(rest.can_stop)[::-STEP_STRIDE])
    if (route := next(filter(None, (route_through(walker, goal) for goal in goals)), None)) is None:
        return None
    steps = np.flatnonzero(route.can_stop & (route.cost > 0) & (route.cost <= rest.total + EPSILON))
    return route.until(int(steps[-1])) if len(steps) else None


def _offer(
    table: Table, mover: Combatant, route: Route, offered: list[SnapShot]
) -> Procedure[tuple[SnapShot | None, Dice | Placement | str]]:
    """Ask whether to take a snap shot. Putting the miniature where it would be shot at does not decline the shot."""
    snap, put = offered[0], None
    while True:
        shot = snap.shot
        menu: Menu[SnapShot | Ruling | Literal["elsewhere"] | None] = Menu()
        menu.add(None, "pass", "Hold fire")
        for other in offered:
            if (firer := other.shot.firer).id != shot.firer.id:
                label = f"{firer.label} instead, {other.shot.to_hit}+"
                menu.add(other, f"firer:{firer.id}", label, detail=other.shot.odds, figure=firer.id)
        for gun in (each for each in dict.fromkeys(shot.firer.ready_guns) if each != shot.weapon):
            if (other_gun := Shot(shot.field, shot.firer, shot.target, gun, shot.ruling)).to_hit is not None:
                label = f"{gun.name.capitalize()} instead, {other_gun.to_hit}+"
                menu.add(SnapShot(snap.step, other_gun), f"weapon:{gun.name}", label, detail=other_gun.odds)
        for ruling, label, rank in rulings(shot):
            menu.add(ruling, ruling, label, rank=rank)
        menu.add("elsewhere", "elsewhere", "Fire at another point of its move", rank="more")
        caught = Ghost(figure=mover.id, at=shot.target.figure.at, label="caught here")
        reply = yield from Volley(shot).attempt(
            key="snap fire",
            prompt=f"Snap fire? {shot.firer.label} can catch {mover.label} on the move, needing {shot.to_hit}+.",
            figure=mover.id,
            movers=() if mover.is_player_controlled else (mover.id,),
            ghosts=(Placement(figure=mover.id, at=route.path[-1]),),
            marks=(Trail.along(route.path), caught, shot.line()),
            options=menu.options,
        )
        if isinstance(reply, Placement) and math.dist(reply.at[:2], shot.target.figure.at) <= PLACEMENT_TOLERANCE:
            put = reply if math.dist(reply.at, route.path[-1]) <= PLACEMENT_TOLERANCE else None
            continue
        if not (isinstance(reply, str) and reply in menu):
            return snap, reply
        meaning = menu[reply]
        if meaning is None:
            return None, put or reply
        if meaning == "elsewhere":
            meaning = yield from _at_another_point(table, route, snap)
        elif isinstance(meaning, str):
            yield ruling_note(shot.firer.label, mover.label, meaning)
            if meaning == "blocked":
                offered = [other for other in offered if other.shot.firer.id != shot.firer.id]
                if not offered:
                    return None, put or reply
            meaning = offered[0] if meaning == "blocked" else SnapShot(snap.step, shot.ruled(meaning))
        snap = meaning


def _at_another_point(table: Table, route: Route, snap: SnapShot) -> Procedure[SnapShot]:
    shot, stops = snap.shot, np.flatnonzero(route.can_stop)

    def at(point: Point) -> SnapShot:
        step = int(stops[length(route.at[stops] - point).argmin()])
        return _snap_shot_at(table, shot.firer.id, shot.target.id, route, step, shot.weapon)

    def warning_for(point: Point) -> str:
        there = at(point).shot
        return f"There is no shot there: {there.verdict}." if there.to_hit is None else ""

    point = yield from pick_point("Tap a point on its route.", warning_for, Trail.along(route.path))
    if point is None:
        return snap
    step, there = at(point)
    return SnapShot(step, there if there.to_hit is not None else there.ruled("in cover"))
