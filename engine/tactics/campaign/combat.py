"""Operational Combat (pages 97, 98 and 100)."""

from collections.abc import Mapping
from itertools import count

from engine.campaign.asks import pick
from engine.play.asks import Dice, Procedure, Roll
from engine.play.facts import Note
from engine.play.sides import SIDES, other, whose
from engine.play.wording import counted, faces
from engine.table.pieces import Side
from engine.tactics.campaign.maps import is_supplied
from engine.tactics.campaign.records import Region
from engine.tactics.campaign.war import War
from engine.tactics.campaign.zones import settle

OVERWHELMING = 2
BRUTAL = 5
Changes = dict[Side, int]


def fight(war: War, region: Region, bonus: int = 0) -> Procedure[None]:
    """Resolve Operational Combat in a Zone.

    Both sides have the bonus in its first bout, and each bout after that has a die fewer.
    """
    for bout in count():
        if not region.is_a_zone:
            return
        spent, assaults, dice = dict[Side, int](), dict[Side, bool](), dict[Side, Dice]()
        for side in SIDES:
            spent[side], assaults[side] = (yield from _spend(region, side)), (yield from _assaults(war, region, side))
        for side in SIDES:
            number = max(combat_dice(war, region, side) + (-bout if bout else bonus), 1) + spent[side] + assaults[side]
            prompt = f"Roll {whose(side)} Combat Dice in {region.name}."
            dice[side] = yield from Roll(key="combat", prompt=prompt, count=number)
        outcome, changes, goes_on = _outcome(region, dice)
        for side in SIDES:
            is_beaten_off = assaults[side] and changes[side] <= changes[other(side)]
            region.reinforce(side, gain := changes[side] - is_beaten_off)
            if gain < 0 and region.holder == side and region.defense:
                region.defense -= 1
        rolls = f"you roll {faces(dice['player'])} against {faces(dice['enemy'])}"
        yield Note(text=f"In {region.name} {rolls}: {outcome}. {region.strengths}")
        yield from settle(war, region)
        if not goes_on:
            return


def combat_dice(war: War, region: Region, side: Side) -> int:
    is_stronger = region.army(side) - region.army(other(side)) >= OVERWHELMING
    is_dug_in = region.holder == side and region.defense > 0
    return 1 + is_stronger + (not is_supplied(war, region, other(side))) + is_dug_in


def _spend(region: Region, side: Side) -> Procedure[int]:
    """Spend a side's Player Battle Points, and return how many. The enemy spends all that it has."""
    spent = held = int(region.points.get(side, 0))
    if held and side == "player":
        choices = {f"Spend {each}" if each else "Keep them": each for each in range(held, -1, -1)}
        prompt = (
            f"In {region.name}, Army Strength is {region.score}. You have {counted(held, 'Player Battle Point')} there."
        )
        hint = "Each point spent adds a Combat Die. Those that you keep can pay for a Commando Raid."
        spent = yield from pick("battle points", prompt, choices, hint)
    if spent:
        region.points[side] = max(region.points.get(side, 0) - spent, 0)
    return spent


def _assaults(war: War, region: Region, side: Side) -> Procedure[bool]:
    lead = region.army(side) - region.army(other(side))
    if not war.terms.assaults or lead < 1 or side == "enemy":
        return war.terms.assaults and lead >= OVERWHELMING
    hint = "You roll an extra die, but lose 1 Army Strength unless you win."
    prompt = f"Do you assault in {region.name}, at {region.score}?"
    return (yield from pick("assault", prompt, {"No": False, "Assault": True}, hint))


def _outcome(region: Region, dice: Mapping[Side, Dice]) -> tuple[str, Changes, bool]:
    """Return a bout's result in words, the change to each army, and whether they fight again."""
    triumphant = [side for side in SIDES if dice[side].count(6) >= 2]
    best = {side: max(dice[side]) for side in SIDES}
    both = dict.fromkeys(SIDES, -1)
    if len(triumphant) == len(SIDES):
        return "a devastating battle", both, True
    for side in triumphant:
        is_ahead = region.army(side) + 1 > region.army(other(side)) - 1
        return f"a grand success for {whose(side)} army", both | {side: 1}, is_ahead
    if best["player"] != best["enemy"]:
        winner = max(SIDES, key=lambda side: best[side])
        return f"{whose(winner)} army has the upper hand", both | {winner: 0}, False
    if best["player"] >= BRUTAL:
        return "brutal attrition", both, False
    if region.special == "Urban":
        return "street fighting", both, True
    return "nothing is decided", dict.fromkeys(SIDES, 0), False
