"""Story events and player actions (pages 101 to 105).

A good event is for the side that won the last battle, and a bad one against the side that lost it. What an event means
for your own force is yours to tell, so each says only what kind of thing that is.
"""

from collections.abc import Callable
from typing import NamedTuple

from engine.campaign.asks import confirm
from engine.play.asks import Procedure
from engine.play.catalogue import row_of
from engine.play.dice import break_tie, one_die
from engine.play.facts import Note
from engine.play.sides import SIDES, other, whose
from engine.table.pieces import Side
from engine.tactics.campaign.combat import fight
from engine.tactics.campaign.maps import frontier
from engine.tactics.campaign.records import Region
from engine.tactics.campaign.war import MAX_OPERATIONS, War
from engine.tactics.campaign.zones import (
    OWNERS,
    change,
    choose_a_region,
    open_a_zone,
    open_another_operation,
    reinforce_one,
)

SIZEABLE = 4
RESTED = 3
SUCCEEDS_ON = 3
FAILURES = {1: "it goes dramatically wrong", 3: "the enemy or events prevent it", 6: "it is never attempted"}
Effect = Callable[[War, Side], Procedure[None]]
"""What an event does to the war, given the side that it favours."""


class Event(NamedTuple):
    name: str
    hint: str = ""
    effect: Effect | None = None
    is_drastic: bool = False


def _reinforcements(war: War, side: Side) -> Procedure[None]:
    yield from reinforce_one(war, war.zones(), side, "Which army is reinforced?", "Reinforcements")


def _critical_strike(war: War, side: Side) -> Procedure[None]:
    war.strike = side
    yield Note(text=f"The next battle is {whose(side)} Critical Strike: a win costs a large opposing army 1 Strength.")


def wear_down(war: War, side: Side, cause: str = "The shortfall") -> Procedure[None]:
    """Take 1 Army Strength from one of the other side's armies of 4 or more."""
    if zones := [each for each in war.zones() if each.army(other(side)) >= SIZEABLE]:
        yield from change(war, (yield from choose_a_region(side, "Which army suffers?", zones)), other(side), -1, cause)


def _balance_is_shifting(war: War, side: Side) -> Procedure[None]:
    if zones := war.zones():
        region = yield from choose_a_region(side, "Where does the balance shift?", zones)
        region.reinforce(side, 1)
        yield from change(war, region, other(side), -1, "The balance shifts")


def _new_zone(war: War, side: Side, theirs: int, cause: str) -> Procedure[Region | None]:
    if not (regions := [each for operation in war.ongoing for each in frontier(war, operation, side)]):
        return None
    region = yield from choose_a_region(side, "Where is the new Zone?", regions)
    yield open_a_zone(region, {side: SIZEABLE, other(side): theirs}, cause)
    return region


def _new_ally(war: War, side: Side) -> Procedure[None]:
    yield from _new_zone(war, side, 2, f"{OWNERS[side]} ally attacks")


def _new_front(war: War, side: Side) -> Procedure[None]:
    if region := (yield from _new_zone(war, side, SIZEABLE, "A new front opens in")):
        yield from fight(war, region)


def _loss_of_initiative(war: War, side: Side) -> Procedure[None]:
    for operation in [each for each in war.ongoing if war.zones(each)][:1]:
        lowest = min((other(side), side), key=lambda each: operation.cohesion[each])
        region = yield from choose_a_region(lowest, "Where is the counterattack?", war.zones(operation))
        yield from change(war, region, lowest, 1, "A counterattack")
        yield from fight(war, region)


def _unconventional_operation(war: War, side: Side) -> Procedure[None]:
    if zones := war.zones():
        strongest = max(zones, key=lambda each: each.army(other(side)))
        region = yield from choose_a_region(side, "Which army is its target?", zones, strongest)
        die = yield from one_die("operation", f"The operation succeeds on less than {region.army(other(side))}.")
        if die < region.army(other(side)):
            yield from change(war, region, other(side), -1, "The operation")
        else:
            yield Note(text=f"The operation fails (rolled {die}, needing less than {region.army(other(side))}).")


def _loss_of_capability(war: War, side: Side) -> Procedure[None]:
    war.orders[other(side)] = 0
    yield Note(text=f"{OWNERS[other(side)]} side has no orders in this turn.")


def _change_in_strategy(war: War, side: Side) -> Procedure[None]:
    war.orders[side] = 2
    yield Note(text=f"{OWNERS[side]} side has two orders in this turn.")


def _change_of_focus(war: War, side: Side) -> Procedure[None]:
    for operation in war.ongoing[:1]:
        if others := [each for each in war.zones(operation) if each.id != operation.focus]:
            focus = yield from choose_a_region("player", "What is the new Operational Focus?", others)
            operation.focus = focus.id
            yield Note(text=f"The Operational Focus is {focus.name}.")


def _transfer_in(war: War, side: Side) -> Procedure[None]:
    if (region := war.own_zone) and region.army("player") <= SIZEABLE:
        yield from change(war, region, "player", 1, "A transfer")


def _front_transfer(war: War, side: Side) -> Procedure[None]:
    if others := [each for each in war.zones() if each.id != war.post]:
        region = yield from choose_a_region("player", "Where is your force sent?", others)
        war.post = region.id
        yield Note(text=f"Your force is in {region.name}.")


def _rest(war: War, side: Side) -> Procedure[None]:
    for each in war.living:
        each.rest, each.is_weakened, each.may_refit = 0, False, True
    yield Note(text="Your units recover, and each can refit at no cost before its next battle.")
    if (region := war.own_zone) and region.army("player") < RESTED:
        yield from change(war, region, "player", RESTED - region.army("player"), "Rest")


def _remote_conflict(war: War, side: Side) -> Procedure[None]:
    if war.ongoing and len(war.operations) < MAX_OPERATIONS:
        yield from open_another_operation(war)


EVENTS = {
    4: Event("Reinforcements", "That side may have one more unit.", _reinforcements),
    8: Event("Critical Strike", "", _critical_strike),
    11: Event("New Main Character", "Pick or make a character for the story to follow."),
    15: Event("Flashback", "Play out something from the past."),
    20: Event("Balance is Shifting", "", _balance_is_shifting),
    25: Event("Shortfall", "", wear_down),
    31: Event("New Character", "You may add a character at no cost."),
    36: Event("New Ally", "You may add an unusual unit at no cost.", _new_ally),
    42: Event("Loss of Initiative", "", _loss_of_initiative),
    46: Event("Change of Perspective", "Play as another side or faction.", is_drastic=True),
    52: Event("Unconventional Operation", "You may play out the mission.", _unconventional_operation),
    57: Event(
        "Loss of Capability",
        "The other side goes without something of your choice in the next turn.",
        _loss_of_capability,
    ),
    62: Event("Side Story", "Play a battle away from the main story.", is_drastic=True),
    66: Event("Unit Reassignment", "Replace one of your units, at no cost."),
    72: Event("Change in Strategy", "Let it show in the next scenario.", _change_in_strategy),
    77: Event("Change of Focus", "", _change_of_focus),
    83: Event("Transfer In", "You may add a unit at no cost.", _transfer_in),
    88: Event("Front Transfer", "", _front_transfer),
    92: Event("R&R", "", _rest),
    96: Event("New Front Opens", "", _new_front),
    100: Event("Remote Conflict", "", _remote_conflict, is_drastic=True),
}
"""The events, by the highest D100 roll that gives each."""


def story_event(war: War) -> Procedure[None]:
    while True:
        die = yield from one_die("story", "Roll for a story event.", sides=100)
        event = row_of(EVENTS, die)
        prompt = f"{event.name} would change the campaign a great deal."
        if not event.is_drastic or (yield from confirm("drastic", prompt, "Take it", "Roll again")):
            break
    side = war.last_result if war.last_result != "draw" else (yield from break_tie(SIDES, "favour", "Whom it favours"))
    war.may_act = True
    yield Note(text=f"Story event (rolled {die}): {event.name}, in {whose(side)} favour. {event.hint}".strip())
    if event.effect:
        yield from event.effect(war, side)


def player_action(war: War) -> Procedure[None]:
    die = yield from one_die("action", f"Your action succeeds on {SUCCEEDS_ON}+.", needs=SUCCEEDS_ON)
    war.may_act = False
    if die >= SUCCEEDS_ON:
        yield Note(text=f"Your action succeeds (rolled {die}, needing {SUCCEEDS_ON}+).")
    else:
        why = yield from one_die("failure", "Roll for why your action fails.")
        yield Note(text=f"Your action fails (rolled {die}, needing {SUCCEEDS_ON}+): {row_of(FAILURES, why)}.")
