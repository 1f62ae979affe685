"""Deployment: the sides put their groups on the table by turns (pages 74 to 80)."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from engine.play.asks import Choose, Option, Procedure
from engine.play.facts import Fact, Move
from engine.play.game import Now
from engine.play.sides import SIDES, whose
from engine.play.state import State
from engine.play.wording import counted
from engine.squads.arrivals import come_on, leave_the_table
from engine.squads.deploying import DONE, adjust_deployment, deployment_menu
from engine.squads.pending_moves import short_move
from engine.squads.setting_down import PlaceScore, relocate
from engine.table.arrays import EPSILON, Floats
from engine.table.pieces import Side
from engine.table.stances import Stances, spot_at
from engine.tactics.battlefield import Battlefield
from engine.tactics.moving.player_moves import MOVEMENT
from engine.tactics.muster.fielded_units import units_fielded
from engine.tactics.muster.setting_up import begin_the_battle
from engine.tactics.progress import Progress
from engine.tactics.scenarios.areas import deployment_area, zone_depth
from engine.tactics.troops.units import Unit
from engine.tactics.turns.special_actions import join
from engine.tactics.turns.transports import board, has_room

OUT_OF_THE_ZONE = 20
IN_COVER = 3
ABREAST = 0.6
PLATOON_GAP = 6
SPARE_MOVE = 3


def deploy(now: Now) -> Procedure[None]:
    groups = Progress.of(now()).groups
    if not groups:
        yield from _spare_moves(now)
        yield from begin_the_battle(now)
        return
    units = Battlefield.of(now).still_in_play(groups[0])
    if units and all(each.markers.away for each in units):
        for unit in units:
            yield from _propose(now, unit.id, units)
    while units := Battlefield.of(now).still_in_play(groups[0]):
        if (yield from _arrange(now, units)):
            break
    yield Progress.set(groups=[list(each) for each in groups[1:]])


def _propose(now: Now, unit_id: str, group: Sequence[Unit]) -> Iterator[Fact]:
    """Place a unit along the front of its zone, in cover where there is some. The AI's squads ride if they can."""
    field = Battlefield.of(now)
    unit = field.unit(unit_id)
    carrier = field.get(unit.markers.transport)
    if carrier and not field.is_commanded(unit.side):
        yield unit.set(f"{unit.label} rides in {carrier.label}.", away="aboard")
        return
    width, depth = field.table.size
    apart = [each for each, markers in units_fielded(now(), unit.side).items() if not markers.transport]
    columns = sorted(np.linspace(0, width, len(apart) + 2)[1:-1], key=lambda x: abs(x - width / 2))
    x = carrier.centre[0] if carrier else dict(zip(apart, columns, strict=True)).get(unit.id, width / 2)
    y = zone_depth(now()) - 1 if unit.side == "player" else depth - zone_depth(now()) + 1
    placed = field.still_in_play(each.id for each in group if not field.markers[each.id].away)
    if placed and Progress.of(now()).scenario.kind == "Grand Battle":
        x = float(np.mean([each.centre[0] for each in placed]))
    yield from come_on(field, unit, (x, y), "", _place_score(now(), unit_id))


def _place_score(state: State, unit_id: str) -> PlaceScore:
    field, deep = Battlefield.on(state.table), zone_depth(state)
    unit = field.unit(unit_id)
    (width, depth), is_ours = field.table.size, unit.side == "player"
    watcher = spot_at((width / 2, depth * (0.6 if is_ours else 0.4)))

    def worth(places: Stances) -> Floats:
        front = (places.at[:, 1] if is_ours else depth - places.at[:, 1]) + places.base.extent(np.array([0, 1.0]))
        outside = np.maximum(front - deep, 0)
        if unit.is_a_vehicle:
            return -OUT_OF_THE_ZONE * np.ceil(outside)
        view = field.view(watcher, places)
        score = IN_COVER * (view.cover + (2.0 * view.sight if unit.gunner else 0.0)) + ABREAST * front
        return np.asarray(score - OUT_OF_THE_ZONE * np.ceil(outside))

    return worth


def _arrange(now: Now, units: Sequence[Unit]) -> Procedure[bool]:
    """Ask one step in the deployment of a group, and return whether it is done."""
    field, side = Battlefield.of(now), units[0].side
    here, area = [each for each in units if not each.markers.away], deployment_area(now(), side)
    if not here:
        return True
    menu = deployment_menu()
    scenario = Progress.of(now()).scenario
    held_back = sum(each.markers.away == "in reserve" for each in units)
    may_wait = scenario.kind == "Battle" and scenario.reserves == "allowed" and 2 * (held_back + 1) <= len(units)
    for unit in here if field.is_commanded(side) else ():
        if may_wait and not field.passengers(unit):
            reserve = partial(leave_the_table, unit, "in reserve", f"{unit.label} is in reserve.")
            menu.add(reserve, f"reserve:{unit.id}", f"Keep {unit.label} in reserve", rank="more")
        if len(here) > 1 and any(each.carries("indirect fire") for each in unit.combatants):
            off_map = partial(leave_the_table, unit, "off-map", f"{unit.label} is off the map.")
            menu.add(off_map, f"off-map:{unit.id}", f"Put {unit.label} off the map", rank="more")
        for vehicle in (each for each in field.units(side) if has_room(field, each, unit) and len(here) > 1):
            label = f"{unit.label} rides in {vehicle.label}"
            menu.add(partial(board, now, unit, vehicle), f"ride:{unit.id}:{vehicle.id}", label, rank="more")
    for team, squad in _attachments(field, side) if field.is_commanded(side) and scenario.kind != "Skirmish" else ():
        label = f"Attach {team.label} to {squad.label}"
        menu.add(partial(_attach, now, team, squad), f"attach:{team.id}:{squad.id}", label, rank="more")
    is_strung_out = scenario.kind == "Grand Battle" and len(here) > 1 and not _holds_together(field, here)
    warnings = (f'A platoon sets up with no more than {PLATOON_GAP}" between its units.',) if is_strung_out else ()
    return (yield from adjust_deployment(field, here, area, menu, partial(_place_score, now()), warnings))


def _holds_together(field: Battlefield, units: Sequence[Unit]) -> bool:
    links = [[field.apart(one, two) <= field.far(PLATOON_GAP) + EPSILON for two in units] for one in units]
    return bool(np.linalg.matrix_power(np.array(links, dtype=float), len(units)).all())


def _attachments(field: Battlefield, side: Side) -> Iterator[tuple[Unit, Unit]]:
    """Yield each team of specialists with each squad that it could attach to. A squad takes one team (page 138)."""
    units = field.units(side)
    squads = (each for each in units if each.markers.type == "squad" and not each.markers.is_a_specialist)
    free = [each for each in squads if not any(one.profile.is_attached for one in each.combatants)]
    return product((each for each in units if each.markers.is_a_specialist), free)


def _attach(now: Now, team: Unit, squad: Unit) -> Iterator[Fact]:
    yield from join(team, squad, f"{team.label} is attached to {squad.label}.")
    yield from (each.set(is_attached=True) for each in team.combatants)
    field = Battlefield.of(now)
    yield from relocate(field, [field.combatant(each.id) for each in team.combatants], squad.centre)


def _spare_moves(now: Now) -> Procedure[None]:
    """Offer the short moves that a side gets for finishing deployment first. The AI does not use its own."""
    for side in filter(Battlefield.of(now).is_commanded, SIDES):
        while left := Progress.of(now()).spare_moves.get(side):
            figures = (
                Option(key=f"unit:{each.id}", label=each.label, figure=each.lead.id, rank="tap")
                for each in Battlefield.of(now).units(side)
            )
            reply = yield from Choose(
                key="spare move",
                prompt=f"For deploying first, {whose(side)} side has {counted(left, 'short move')}.",
                hint=f'Tap a figure to move it {SPARE_MOVE}".',
                options=(Option(key=DONE, label="Done", rank="main"), *figures),
            )
            if reply != DONE:
                allowance = Battlefield.of(now).far(SPARE_MOVE)
                trips = yield from short_move(MOVEMENT, now, reply.removeprefix("unit:"), allowance)
                yield from (Move(figure=each.figure, path=each.path, kind="adjustment") for each in trips)
            yield Progress.set(spare_moves={side: 0 if reply == DONE else left - 1})
