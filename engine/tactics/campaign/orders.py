"""Operational Orders (page 98). Each makes its changes, and returns the Zone where it then fights."""

from collections.abc import Callable

from engine.play.asks import Procedure
from engine.play.dice import break_tie, one_die
from engine.play.facts import Note
from engine.play.sides import SIDES, other, whose
from engine.table.pieces import Side
from engine.tactics.campaign.combat import fight
from engine.tactics.campaign.maps import is_supplied, make_special
from engine.tactics.campaign.records import Operation, Region
from engine.tactics.campaign.war import War
from engine.tactics.campaign.zones import OWNERS, attack, change, choose_a_region, reinforce_one, weakest

Order = Callable[[War, Operation, Side], Procedure[Region | None]]


def construct_defense(war: War, operation: Operation, side: Side) -> Procedure[Region | None]:
    sites = [each for each in war.regions_of(operation) if each.holder == side and each.special == "none"]
    if war.terms.special_regions and sites:
        exposed = next((each for each in sites if each.is_a_zone or is_supplied(war, each, other(side))), None)
        region = yield from choose_a_region(side, "Which region is fortified?", sites, exposed)
        make_special(region, "Defensible")
        yield Note(text=f"{region.name} is Defensible now.")
    else:
        yield from reinforce_one(war, war.zones(operation), side, "Which army digs in?", "Defenses")
    return None


def continued_offensive(war: War, operation: Operation, side: Side) -> Procedure[Region | None]:
    zones = [each for each in war.zones(operation) if each.army(side) >= each.army(other(side))]
    if not zones:
        yield Note(text="Nothing comes of it: that side is the weaker in every Zone.")
        return None
    return (yield from choose_a_region(side, "Where does the offensive go on?", zones))


def renewed_effort(war: War, operation: Operation, side: Side) -> Procedure[Region | None]:
    if not (zones := war.zones(operation)):
        return None
    region = yield from choose_a_region(side, "Where is the effort renewed?", zones)
    yield from change(war, region, side, 1, "A renewed effort")
    return region


def raiding(war: War, operation: Operation, side: Side) -> Procedure[Region | None]:
    if zones := [each for each in war.zones(operation) if each.army(other(side)) > each.army(side)]:
        region = yield from choose_a_region(side, "Where is the raid?", zones)
        yield from change(war, region, other(side), -1, "A raid")
    else:
        yield Note(text="Nothing comes of it: a side raids only where it is the weaker.")
    return None


def bolster_positions(war: War, operation: Operation, side: Side) -> Procedure[Region | None]:
    if zones := war.zones(operation):
        yield from change(war, weakest(zones, side), side, 1, "Positions are bolstered")
    return None


ORDERS: dict[str, Order] = {
    "Construct Defense": construct_defense,
    "Continued Offensive": continued_offensive,
    "New Offensive": attack,
    "Renewed Effort": renewed_effort,
    "Raiding": raiding,
    "Bolster Positions": bolster_positions,
}


def carry_out_orders(war: War) -> Procedure[None]:
    """Roll and carry out each side's orders.

    All the changes come before any fighting. Where both sides attack, the first fight has a die more each.
    """
    for operation in war.ongoing:
        sides = [(yield from break_tie(SIDES, "orders", "Who has orders"))] if war.terms.is_quiet else SIDES
        attacks = []
        for side in (each for each in sides for _ in range(war.orders.get(each, 1))):
            name = list(ORDERS)[(yield from one_die("orders", f"Roll for {whose(side)} orders.")) - 1]
            yield Note(text=f"{OWNERS[side]} orders: {name}.")
            if region := (yield from ORDERS[name](war, operation, side)):
                attacks.append((side, region))
        for number, (side, region) in enumerate(attacks):
            is_first = all(each is not region for _, each in attacks[:number])
            yield from fight(war, region, is_first and any(each is region and by != side for by, each in attacks))
    war.orders = {}
