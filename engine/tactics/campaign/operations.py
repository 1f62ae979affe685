"""The steps of an operational turn, apart from its orders (pages 96, 99 and 100)."""

from itertools import permutations, product

from engine.campaign.asks import pick
from engine.play.asks import Procedure, Roll
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.sides import SIDES, other
from engine.play.wording import faces
from engine.table.pieces import Side
from engine.tactics.campaign.combat import fight
from engine.tactics.campaign.maps import are_connected, make_special, neighbours
from engine.tactics.campaign.records import Operation, Region, Result
from engine.tactics.campaign.war import War
from engine.tactics.campaign.zones import (
    OWNERS,
    attack,
    change,
    choose_a_region,
    find_a_focus,
    open_the_fighting,
    reinforce_one,
    weakest,
)

MAX_IN_A_TURN, MAX_SAVED = 2, 3
HARD_PRESSED = 2
ENDINGS: dict[Result, str] = {
    "player": "you have won the war",
    "enemy": "the enemy has won the war",
    "draw": "both sides are exhausted",
}


def apply_battle_points(war: War) -> Procedure[None]:
    for region in (each for each in war.zones() if each.wins):
        wins, region.wins = region.wins, {}
        for side in SIDES:
            if (gain := min(wins.get(side, 0) - wins.get(other(side), 0), MAX_IN_A_TURN)) > 0:
                region.points[side] = min(region.points.get(side, 0) + gain, MAX_SAVED)
                yield Note(text=f"{OWNERS[side]} Player Battle Points in {region.name}: {region.points[side]:g}.")


def resolve_battles(war: War) -> Procedure[None]:
    for region in war.zones():
        yield from fight(war, region)


def raid(war: War) -> Procedure[None]:
    """Offer a Commando Raid from each Zone. The points are kept unless a die shows 1 or 2."""
    for base in war.zones():
        held = int(base.points.get("player", 0))
        targets = [each for each in (base, *neighbours(war, base)) if each.is_a_zone and base.is_a_zone]
        raids: dict[str, tuple[Region, int] | None] = {
            f"{each.name}, with {number}": (each, number) for each in targets for number in range(held, 0, -1)
        }
        hint = (
            "Pick a target, and how many Battle Points to risk: each rolls a die. "
            "Each 6 costs the enemy 1 Army Strength, but any 1 or 2 loses all the points risked."
        )
        prompt = f"Do you launch a Commando Raid from {base.name}?"
        if chosen := (yield from pick("raid", prompt, {"No": None} | raids, hint)):
            target, number = chosen
            dice = yield from Roll(key="raid", prompt="The Commando Raid.", count=number, needs=6)
            lost = number if min(dice) <= 2 else 0
            base.points["player"] = max(base.points.get("player", 0) - lost, 0)
            effect = "" if 6 in dice else ", and does no harm without a 6"
            cost = " A 1 or 2 loses the points that you risked." if lost else ""
            yield Note(text=f"The raid rolls {faces(dice)}{effect}.{cost}")
            if 6 in dice:
                yield from change(war, target, "enemy", -dice.count(6), "The raid")


def redeploy(war: War) -> Procedure[None]:
    """Let each side move 1 Army Strength.

    The AI helps an army of 1 or 2 from its strongest, if that leaves the two no worse matched.
    """
    for operation, side in product(war.ongoing, SIDES):
        pairs = [
            (one, two)
            for one, two in permutations(war.zones(operation), 2)
            if one.army(side) > 1 and not two.is_full(side) and are_connected(war, one, two, side)
        ]
        needed = [
            (one, two) for one, two in pairs if two.army(side) <= HARD_PRESSED and one.army(side) > two.army(side) + 1
        ]
        move = max(needed, key=lambda pair: (-pair[1].army(side), pair[0].army(side)), default=None)
        if side == "player":
            moves: dict[str, tuple[Region, Region] | None] = {"No": None}
            moves |= {f"From {one.name} to {two.name}": (one, two) for one, two in pairs}
            suggested = f"From {move[0].name} to {move[1].name}" if move else None
            move = yield from pick(
                "redeploy", "Do you move 1 Army Strength to another Zone?", moves, suggested=suggested
            )
        if move and move[0].army(side) > 1:
            move[0].reinforce(side, -1)
            yield from change(war, move[1], side, 1, f"Troops come from {move[0].name}")


def adjust_cohesion(war: War) -> Procedure[None]:
    for operation in war.ongoing:
        owed, operation.owed = operation.owed, {}
        for side in (side for side in SIDES if owed.get(side)):
            operation.cohesion[side] = max(operation.cohesion[side] + owed[side], 0)
            verb = "rises" if owed[side] > 0 else "falls"
            yield Note(text=f"{OWNERS[side]} Cohesion {verb} by {abs(owed[side])}, to {operation.cohesion[side]}.")
        standing = [side for side in SIDES if operation.cohesion[side] > 0]
        if len(standing) < len(SIDES):
            operation.result = standing[0] if standing else "draw"
            yield Note(text=f"{operation.name} is over: {ENDINGS[operation.result]}.")
            if standing and war.zones():
                yield from _transfer_freed_troops(war, standing[0])


def _transfer_freed_troops(war: War, winner: Side) -> Procedure[None]:
    """Send the troops of a finished operation to the operations that go on."""
    helped, prompt = list[Region | None](), "Which army do the freed troops join?"
    for side in (winner, winner, other(winner)):
        zones = [each for each in war.zones() if side != winner or each not in helped]
        helped.append((yield from reinforce_one(war, zones, side, prompt, "Freed troops")))
    if operation := min(war.ongoing, key=lambda each: each.cohesion[winner], default=None):
        operation.cohesion[winner] += 1
        yield Note(text=f"{OWNERS[winner]} Cohesion in {operation.name} rises by 1.")


def open_new_zones(war: War) -> Procedure[None]:
    """Let the turn's victors attack. An operation with no Zone left starts again as it began."""
    for operation in war.ongoing:
        victors, operation.victors = operation.victors, ()
        for side in victors:
            yield from attack(war, operation, side, follows_a_win=True)
        if not war.zones(operation):
            yield from open_the_fighting(war, operation)
        yield from find_a_focus(war, operation)
        for side in SIDES:
            yield from _draw_on_resources(war, operation, side)


def _draw_on_resources(war: War, operation: Operation, side: Side) -> Procedure[None]:
    resources = [each for each in war.regions_of(operation) if each.holder == side and each.special == "Resource"]
    if resources and (zones := war.zones(operation)):
        region = yield from choose_a_region(side, "Where do your Resources go?", zones, weakest(zones, side))
        die = yield from one_die("resources", f"Resources help {region.name} on {region.army(side)}+.")
        if die >= region.army(side):
            yield from change(war, region, side, 1, "Resources")
        else:
            roll = f"rolled {die}, needing {region.army(side)}+"
            yield Note(text=f"{OWNERS[side]} Resources do not help in {region.name} ({roll}).")
        if die == 1:
            make_special(resources[0], "none")
            yield Note(text=f"The Resources of {resources[0].name} have run out.")


def commit(war: War) -> Procedure[None]:
    """Ask in which Zone the player's own force fights."""
    if zones := war.zones():
        focus = next((each for each in zones if war.operations[each.operation].focus == each.id), None)
        region = yield from choose_a_region("player", "Where does your own force fight?", zones, war.own_zone or focus)
        war.post = region.id
        yield Note(text=f"Your force is in {region.name}.")
