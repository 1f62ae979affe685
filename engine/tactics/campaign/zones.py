"""Operational Zones: opening them, their armies, and their end (pages 94, 95, and 98 to 100)."""

from collections.abc import Iterator, Mapping, Sequence

from engine.campaign.asks import pick
from engine.campaign.names import OPERATIONS
from engine.play.asks import Procedure, Roll
from engine.play.dice import break_tie
from engine.play.facts import Note
from engine.play.sides import SIDES, other, whose
from engine.table.pieces import Side
from engine.tactics.campaign.maps import draw_a_map, frontier, is_supplied, make_special
from engine.tactics.campaign.records import Operation, Region
from engine.tactics.campaign.war import War

OWNERS: dict[Side, str] = {"player": "Your", "enemy": "The enemy's"}


def choose_a_region(
    side: Side, prompt: str, regions: Sequence[Region], best: Region | None = None
) -> Procedure[Region]:
    """Ask the player for a region. The enemy takes the best one if there is one, or else picks at random."""
    if side == "enemy":
        return best or (yield from break_tie(regions, "region", prompt.removesuffix("?")))
    labels = {f"{each.name} ({each.score})" if each.is_a_zone else each.name: each for each in regions}
    suggested = next((label for label, each in labels.items() if each is best), None)
    return (yield from pick("region", prompt, labels, suggested=suggested, subject_of=lambda each: each.id))


def weakest(zones: Sequence[Region], side: Side) -> Region:
    return min(zones, key=lambda each: (each.is_full(side), each.army(side), -each.army(other(side))))


def open_a_zone(region: Region, strengths: Mapping[Side, int], cause: str) -> Note:
    region.strength, region.points, region.wins = dict.fromkeys(SIDES, 0), {}, {}
    for side in SIDES:
        region.reinforce(side, strengths[side])
    return Note(text=f"{cause} {region.name}. {region.strengths}")


def attack(war: War, operation: Operation, side: Side, *, follows_a_win: bool = False) -> Procedure[Region | None]:
    """Open a Zone in a region that a side attacks.

    After a win the attacker has the better army, and the enemy goes for the player's regions before neutral ones.
    """
    if not (targets := frontier(war, operation, side)):
        return None
    if side == "enemy" and follows_a_win:
        targets = [each for each in targets if each.holder] or targets
    prompt = f"Which region {'do you' if side == 'player' else 'does the enemy'} attack?"
    region = yield from choose_a_region(side, prompt, targets)
    strengths = {}
    for each in SIDES:
        is_strong = each == side if follows_a_win else is_supplied(war, region, each)
        prompt = f"Roll for {whose(each)} Army Strength in {region.name}. The highest die counts."
        strengths[each] = max((yield from Roll(key="strength", prompt=prompt, count=2 if is_strong else 1)))
    yield open_a_zone(region, strengths, "You attack" if side == "player" else "The enemy attacks")
    return region


def change(war: War, region: Region, side: Side, amount: int, cause: str) -> Iterator[Note]:
    """Add to a side's Army Strength in a Zone, or take from it."""
    if region.is_a_zone:
        region.reinforce(side, amount)
        verb = "gains" if amount > 0 else "loses"
        yield Note(text=f"{cause}: {whose(side)} army in {region.name} {verb} {abs(amount)}. {region.strengths}")
        yield from settle(war, region)


def reinforce_one(war: War, zones: Sequence[Region], side: Side, prompt: str, cause: str) -> Procedure[Region | None]:
    """Let a side add 1 to its army in one of these Zones, if there are any. The AI helps its weakest."""
    if not zones:
        return None
    region = yield from choose_a_region(side, prompt, zones, weakest(zones, side))
    yield from change(war, region, side, 1, cause)
    return region


def settle(war: War, region: Region) -> Iterator[Note]:
    """End a Zone once an army in it is gone."""
    survivors = [side for side in SIDES if region.army(side)]
    if not region.is_a_zone or len(survivors) == len(SIDES) or not (operation := war.operations.get(region.operation)):
        return
    winner, loser = next(iter(survivors), None), region.holder
    if loser and loser != winner:
        operation.owed[loser] = operation.owed.get(loser, 0) - 1 - (region.special in ("Urban", "Critical"))
    elif winner and not loser and region.special == "Critical":
        operation.owed[winner] = operation.owed.get(winner, 0) + 1
    if loser != winner and region.special in ("Critical", "Defensible"):
        make_special(region, "none")
    operation.victors += (winner,) if winner and winner not in operation.victors else ()
    region.holder, region.strength, region.points, region.wins = winner, {}, {}, {}
    outcome = f"{region.name} {'stays' if winner == loser else 'is now'} {'yours' if winner == 'player' else 'theirs'}."
    yield Note(text=outcome if winner else f"Both armies in {region.name} are destroyed, and it is neutral.")


def open_an_operation(war: War) -> Procedure[Operation]:
    name = OPERATIONS.pick((each.name for each in war.operations.values()), f"{war.name}/{war.serial}")
    numbered = f"Operation {len(war.operations) + 1}"
    operation = Operation(id=war.new_id("operation"), name=name if war.makes_up_names else numbered)
    for side in SIDES:
        roll = Roll(key="cohesion", prompt=f"Roll for {whose(side)} Cohesion. The higher die counts.", count=2)
        operation.cohesion[side] = war.terms.cohesion or max((yield from roll))
    first, second = yield from Roll(key="map", prompt="Roll for the map.", count=2, sides=100)
    war.operations[operation.id] = operation
    draw_a_map(war, operation, 100 * first + second)
    yield Note(text=f"{operation.name} begins, on a map of {len(war.regions_of(operation))} regions.")
    return operation


def open_another_operation(war: War) -> Procedure[None]:
    operation = yield from open_an_operation(war)
    yield from open_the_fighting(war, operation)
    yield from find_a_focus(war, operation)


def open_the_fighting(war: War, operation: Operation) -> Procedure[None]:
    """Let each side attack a region, and one of them a second."""
    for side in (*SIDES, (yield from break_tie(SIDES, "initiative", "Who has the initiative"))):
        yield from attack(war, operation, side)


def find_a_focus(war: War, operation: Operation) -> Procedure[None]:
    zones = war.zones(operation)
    if zones and operation.focus not in [each.id for each in zones]:
        focus = yield from break_tie(zones, "focus", "The Operational Focus")
        operation.focus = focus.id
        yield Note(text=f"The Operational Focus is {focus.name}.")
