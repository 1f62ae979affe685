"""Dice that stand when an edit makes the rules ask for them a second time."""

from collections.abc import Collection
from hashlib import blake2b

from engine.play.asks import Ask, Dice, Procedure, Roll, Steps
from engine.play.facts import Fact, Note
from engine.play.fields import BaseProgress
from engine.play.game import Now, StepDroppedError
from engine.play.thinking import Thought
from engine.table.records import Frozen


class KeptDice(Frozen):
    """The rolls of an activation that an edit cut short. Words are kept as digests, since they may be secret."""

    occasion: str
    rolls: tuple[tuple[str, Dice], ...] = ()
    """Each question and its dice, in order."""
    told: tuple[str, ...] = ()
    """The lines that the player has already read."""


class KeepsDice(BaseProgress):
    kept_dice: KeptDice | None = None


def rolling_once(keys: Collection[str], procedure: Procedure[None]) -> Procedure[None]:
    """Run a procedure. If it repeats a roll that has one of these keys, it gets the first result again."""
    results: dict[str, Dice] = {}
    steps = Steps(procedure)
    for item in steps:
        if isinstance(item, Roll) and item.key in keys:
            if _question(item) not in results:
                results[_question(item)] = yield item
            steps.reply = results[_question(item)]
        else:
            steps.reply = yield item


def keeping_dice(now: Now, occasion: str, keys: Collection[str], procedure: Procedure[None]) -> Procedure[None]:
    """Run a procedure that starts again if an edit drops its step.

    Its rolls that have one of these keys then go into the battle's `kept_dice`. The next run for the same occasion
    uses them in place of new rolls, and does not tell their results again.
    """
    kept = KeptDice(occasion=_digest(occasion))
    if stored := now().values.get("kept_dice"):
        yield KeepsDice.set(kept_dice=None)
        if (earlier := KeptDice.model_validate(stored)).occasion == kept.occasion:
            kept = earlier
    rolls, unused, told = list(kept.rolls), list(kept.rolls), list(kept.told)
    steps, is_repeating = Steps(procedure), False
    try:
        for item in steps:
            if not isinstance(item, Ask):
                yield _told_once(item, told, is_repeating=is_repeating)
            elif isinstance(item, Thought):
                steps.reply = yield item
            elif not (isinstance(item, Roll) and item.key in keys):
                steps.reply, is_repeating = (yield item), False
            elif dice := _take(unused, item):
                steps.reply, is_repeating = dice, True
            else:
                steps.reply, is_repeating = (yield item), False
                rolls.append((_question(item), steps.reply))
    except StepDroppedError:
        if rolls:
            left = KeptDice(occasion=kept.occasion, rolls=tuple(rolls), told=tuple(told))
            yield KeepsDice.set(kept_dice=left)


def _take(unused: list[tuple[str, Dice]], roll: Roll) -> Dice | None:
    """Remove and give the dice that were kept for a roll. It may need fewer now, if the edit removed a figure."""
    for question, dice in unused:
        if question == _question(roll) and len(dice) >= roll.count:
            unused.remove((question, dice))
            return dice[: roll.count]
    return None


def _told_once(fact: Fact, told: list[str], *, is_repeating: bool) -> Fact:
    """Add a fact's line to those told, or leave it out if it only repeats what came of a kept roll."""
    if not fact.text or (isinstance(fact, Note) and fact.is_a_plan):
        return fact
    if is_repeating and _digest(fact.text) in told:
        return fact.model_copy(update={"text": ""})
    told.append(_digest(fact.text))
    return fact


def _question(roll: Roll) -> str:
    return _digest(f"{roll.key}/{roll.sides}/{roll.prompt}")


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()
