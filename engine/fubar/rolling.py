"""The dice rolls of figures. All go through here, so that a Command Point can re-roll a die."""

from collections.abc import Callable
from typing import Any

from engine.fubar.battlefield import Battlefield
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.play.asks import Dice, Procedure
from engine.play.dice import dice_or_count
from engine.play.game import Now
from engine.play.wording import counted, faces
from engine.squads.deciding import decide_yes_or_no
from engine.squads.rolling import pick_a_die, roll_for

KEEPS_POINT_ON = 4


def chance_of(needs: int) -> float:
    """Return the chance of that number or more on a D6. A 6 always succeeds, and a 1 does not always fail."""
    return min(max(7 - needs, 1), 6) / 6


def commands_others(combatant: Combatant) -> bool:
    return combatant.is_a_character or combatant.is_a_vehicle


def commander_of(field: Battlefield, unit: Unit) -> Combatant | None:
    """Return a figure with a Command Point left, from the unit itself or else from its army's characters."""
    army = (each for friend in field.army(unit.army) for each in friend.combatants if commands_others(each))
    own = sorted(unit.combatants, key=commands_others)
    return next((each for each in (*own, *army) if each.command_points and field.has(each.id)), None)


def spend_a_point(commander: Combatant, purpose: str) -> Procedure[None]:
    text, is_kept = f"{commander.label} spends a Command Point {purpose}.", False
    if commander.has("thrifty"):
        prompt = f"{commander.label} keeps the point on {KEEPS_POINT_ON}+."
        (die,) = yield from roll_for(commander, "thrift", prompt, needs=KEEPS_POINT_ON)
        is_kept = die >= KEEPS_POINT_ON
        text += f" On a {die}, it is {'kept' if is_kept else 'gone'}."
    yield commander.set(text, command_spent=commander.profile.command_spent + (not is_kept))


def roll(
    now: Now, key: str, prompt: str, roller: Combatant, count: int = 1, needs: int | None = None
) -> Procedure[Dice]:
    ask = roll_for(roller, key, prompt, count, needs)
    return (yield from _offer_a_reroll(now, prompt, (yield from ask), roller)) if count else ()


def roll_or_count(
    now: Now, key: str, prompt: str, roller: Combatant, count: int, needs: int, **details: Any
) -> Procedure[Dice | int]:
    """Roll dice for a number. A player with real dice may enter just how many succeeded."""
    reply = yield from dice_or_count(now().table, roll_for(roller, key, prompt, count, needs), **details)
    return (yield from _offer_a_reroll(now, prompt, reply, roller)) if isinstance(reply, tuple) else reply


def successes(now: Now, key: str, prompt: str, roller: Combatant, count: int, needs: int) -> Procedure[tuple[int, str]]:
    """Roll dice for a number, and return how many succeed and the dice in words."""
    needs = min(max(needs, 1), 6)
    reply = (yield from roll_or_count(now, key, f"{prompt}, needing {needs}+.", roller, count, needs)) if count else 0
    if isinstance(reply, int):
        return reply, f"{counted(count, 'die', 'dice')}, needing {needs}+"
    return sum(die >= needs for die in reply), f"{faces(reply)}, needing {needs}+"


def take_a_test(
    now: Now,
    key: str,
    what: str,
    roller: Combatant,
    needs: int,
    *,
    dice: int = 1,
    is_worth_a_point: Callable[[Combatant], bool] = lambda commander: False,
) -> Procedure[int]:
    """Roll a test, and return the best die. A commander may have a failure rolled again, and that roll is final."""
    needs = min(max(needs, 1), 6)
    prompt = f"{what}, needing {needs}+."
    die = max((yield from roll_for(roller, key, prompt, dice, needs)))
    field = Battlefield.of(now)
    commander = (unit := field.get(roller.unit)) and commander_of(field, unit)
    if die >= needs or not commander:
        return die
    ask = {"key": "re-roll", "prompt": f"{what}, needing {needs}+: a {die} fails.", "hint": _points_left(commander)}
    is_advised = is_worth_a_point(commander)
    if (yield from decide_yes_or_no(field, roller.side, "Re-roll it", "Keep it", is_advised=is_advised, **ask)):
        yield from spend_a_point(commander, f"to re-roll a {die}")
        (die,) = yield from roll_for(roller, key, prompt, needs=needs)
    return die


def _offer_a_reroll(now: Now, prompt: str, dice: Dice, roller: Combatant) -> Procedure[Dice]:
    field = Battlefield.of(now)
    unit, is_offered = field.get(roller.unit), field.options.rerolls == "every roll" and field.is_commanded(roller.side)
    if not (is_offered and unit and (commander := commander_of(field, unit))):
        return dice
    if (at := (yield from pick_a_die("re-roll", prompt, dice, "Re-roll a", _points_left(commander)))) is None:
        return dice
    yield from spend_a_point(commander, f"to re-roll a {dice[at]}")
    new = yield from roll_for(roller, "again", "Roll it again.")
    return *dice[:at], *new, *dice[at + 1 :]


def _points_left(commander: Combatant) -> str:
    return f"{commander.label} has {counted(commander.command_points, 'Command Point')}."
