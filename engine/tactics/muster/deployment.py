"""Deployment: each side in two groups, by turns (page 76)."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from engine.play.asks import Procedure
from engine.play.facts import Fact, advance
from engine.play.game import Now
from engine.squads.arrivals import come_on, leave_the_table
from engine.squads.deploying import arrange, arrangements
from engine.squads.setting_down import Worth
from engine.table.arrays import Floats
from engine.table.stances import Stances, spot_at
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.view import View
from engine.tactics.muster.missions import zone, zone_depth
from engine.tactics.muster.setting_up import begin_the_battle
from engine.tactics.muster.tally import roll_call
from engine.tactics.progress import Progress
from engine.tactics.troops.units import Unit
from engine.tactics.turns.transports import board, has_room

OUT_OF_THE_ZONE = 20
IN_COVER = 3
ABREAST = 0.6


def deploy(now: Now) -> Procedure[None]:
    groups = Progress.of(now()).groups
    if not groups:
        yield from begin_the_battle(now)
        return
    units = Battlefield.of(now).still_in_play(groups[0])
    if units and all(each.markers.away for each in units):
        for unit in units:
            yield from _propose(now, unit.id)
    while (units := Battlefield.of(now).still_in_play(groups[0])) and not (yield from _arrange(now, units)):
        pass
    yield advance(groups=[list(each) for each in groups[1:]])


def _propose(now: Now, unit_id: str) -> Iterator[Fact]:
    """Units are spread along the front of the zone, in cover where there is some. The AI's squads ride if they can."""
    field = Battlefield.of(now)
    (unit,) = field.still_in_play([unit_id])
    carrier = field.get(unit.markers.transport)
    if carrier and not field.is_commanded(unit.side):
        yield unit.set(f"{unit.label} rides in {carrier.label}.", away="aboard")
        return
    width, depth = field.table.size
    apart = [each for each, markers in roll_call(now(), unit.side).items() if not markers.transport]
    files = sorted(np.linspace(0, width, len(apart) + 2)[1:-1], key=lambda x: abs(x - width / 2))
    x = carrier.centre[0] if carrier else dict(zip(apart, files, strict=True)).get(unit.id, width / 2)
    y = zone_depth(field) - 1 if unit.side == "player" else depth - zone_depth(field) + 1
    yield from come_on(field, unit, (x, y), "", _worth(field, unit_id))


def _worth(field: Battlefield, unit_id: str) -> Worth:
    (unit,) = field.still_in_play([unit_id])
    (width, depth), is_ours = field.table.size, unit.side == "player"
    watcher = spot_at((width / 2, depth * (0.6 if is_ours else 0.4)))

    def worth(places: Stances) -> Floats:
        front = (places.at[:, 1] if is_ours else depth - places.at[:, 1]) + places.base.extent(np.array([0, 1.0]))
        outside = np.maximum(front - zone_depth(field), 0)
        if unit.is_a_vehicle:
            return -OUT_OF_THE_ZONE * np.ceil(outside)
        view = View(field.land, watcher, places, field.options)
        merit = IN_COVER * (view.cover + view.sight * 2.0 * bool(unit.gunner)) + ABREAST * front
        return np.asarray(merit - OUT_OF_THE_ZONE * np.ceil(outside))

    return worth


def _arrange(now: Now, units: Sequence[Unit]) -> Procedure[bool]:
    """Whether the group is done."""
    field, side = Battlefield.of(now), units[0].side
    here, area = [each for each in units if not each.markers.away], zone(field, side)
    if not here:
        return True
    menu = arrangements()
    may_wait = 2 * (sum(each.markers.away == "in reserve" for each in units) + 1) <= len(units)
    for unit in here if field.is_commanded(side) else ():
        if may_wait and not field.passengers(unit):
            reserve = partial(leave_the_table, unit, "in reserve", f"{unit.label} is in reserve.")
            menu.add(reserve, f"reserve:{unit.id}", f"Keep {unit.label} in reserve", rank="more")
        if (
            any(arm.weapon.has("indirect fire") for each in unit.troopers for arm in each.profile.arms)
            and len(here) > 1
        ):
            off_map = partial(leave_the_table, unit, "off-map", f"{unit.label} is off the map.")
            menu.add(off_map, f"off-map:{unit.id}", f"Put {unit.label} off the map", rank="more")
        for vehicle in (each for each in field.units(side) if has_room(field, each, unit) and len(here) > 1):
            menu.add(
                partial(board, now, unit, vehicle),
                f"ride:{unit.id}:{vehicle.id}",
                f"{unit.label} rides in {vehicle.label}",
                rank="more",
            )
    return (yield from arrange(field, here, area, menu, partial(_worth, field)))
