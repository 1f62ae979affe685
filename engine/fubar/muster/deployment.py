"""Deployment: one army after another, each in its own zone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.fubar.battlefield import Battlefield
from engine.fubar.muster.scenario import DEPTH, edge_of
from engine.fubar.muster.setting_up import begin_the_battle
from engine.fubar.progress import Progress
from engine.fubar.troops.units import Colour, Unit
from engine.fubar.turns.command_points import hosts_for, joins
from engine.fubar.turns.transports import boards, has_room
from engine.play.asks import Procedure
from engine.play.facts import Fact
from engine.play.game import Now
from engine.squads.arrivals import come_on
from engine.squads.deploying import adjust_deployment, deployment_menu
from engine.squads.setting_down import PlaceScore
from engine.table.arrays import Floats
from engine.table.stances import Stances, spot_at

OUT_OF_THE_ZONE = 20
IN_COVER = 2
ABREAST = 0.6


def deploy(now: Now) -> Procedure[None]:
    if not (armies := Progress.of(now()).to_deploy):
        yield from begin_the_battle(Battlefield.of(now))
        return
    yield from _propose(now, armies[0])
    while units := [each for each in Battlefield.of(now).units() if each.army == armies[0]]:
        if (yield from _arrange(now, units)):
            break
    yield Progress.set(to_deploy=list(armies[1:]))


def _propose(now: Now, army: Colour) -> Iterator[Fact]:
    """Place an army's units along its zone, with characters beside squads. The AI's squads ride if they can."""
    field = Battlefield.of(now)
    waiting = [each for each in field.army(army) if each.markers.away == "in reserve"]
    edge, line = edge_of(field, army), [each for each in waiting if not each.is_a_character]
    shares = sorted(np.linspace(0, 1, len(line) + 2)[1:-1], key=lambda share: abs(share - 0.5))
    columns = {unit.id: edge.start + share * (edge.end - edge.start) for unit, share in zip(line, shares, strict=True)}
    squads = [each.id for each in line if len(each) > 1]
    for number, unit in enumerate(sorted(waiting, key=lambda each: (each.is_a_character, not each.is_a_vehicle))):
        field = Battlefield.of(now)
        transport = next((each for each in field.units() if each.army == army and has_room(field, each, unit)), None)
        if transport and unit.id in squads[1:] and not (field.is_commanded(unit.side) or transport.is_airborne):
            yield unit.set(f"{unit.label} rides in {transport.label}.", away="aboard", transport=transport.id)
            continue
        hosts = [each for each in field.still_in_play(squads) if not each.markers.away]
        front = columns.get(unit.id, (edge.start + edge.end) / 2) + (DEPTH - 1) * edge.inwards
        at = hosts[number % len(hosts)].centre if unit.is_a_character and hosts else front
        yield unit.set(waiting=[each.figure.as_json() | {"heading": edge.heading} for each in unit.combatants])
        field = Battlefield.of(now)
        yield from come_on(field, field.unit_of(unit.lead), at, "", _place_score(field, unit.id))
        field = Battlefield.of(now)
        if not field.is_commanded(unit.side) and (hosts := hosts_for(field, placed := field.unit_of(unit.lead))):
            yield from joins(placed, hosts[0])


def _place_score(field: Battlefield, unit_id: str) -> PlaceScore:
    unit = field.unit(unit_id)
    edge, watcher = edge_of(field, unit.army), spot_at(np.array(field.table.size) / 2)
    watcher, zone = replace(watcher, at=watcher.at + DEPTH * edge.inwards), edge.zone.bounds

    def worth(places: Stances) -> Floats:
        half = places.base.extent(np.eye(2))
        outside = np.maximum(np.array(zone[:2]) - places.at + half, places.at + half - zone[2:]).max(axis=1)
        score = -OUT_OF_THE_ZONE * np.ceil(np.maximum(outside, 0))
        if unit.is_a_vehicle or unit.is_a_character:
            return np.asarray(score, dtype=float)
        view = field.sight_cache.view(watcher, places)
        shelter = np.where(view.sight, np.minimum(view.cover, 2), -1 if unit.lead.is_crew_served else 1)
        return np.asarray(score + IN_COVER * shelter + ABREAST * edge.depth_of(places.at))

    return worth


def _arrange(now: Now, units: Sequence[Unit]) -> Procedure[bool]:
    field, menu = Battlefield.of(now), deployment_menu()
    for unit in units if field.is_commanded(units[0].side) else ():
        for vehicle in (each for each in units if has_room(field, each, unit)):
            label = f"{unit.label} rides in {vehicle.label}"
            menu.add(partial(boards, unit, vehicle), f"ride:{unit.id}:{vehicle.id}", label, rank="more")
        for host in hosts_for(field, unit):
            menu.add(partial(joins, unit, host), f"join:{unit.id}:{host.id}", f"{unit.label} joins {host.label}")
    zone = edge_of(field, units[0].army).zone
    return (yield from adjust_deployment(field, units, zone, menu, partial(_place_score, field)))
