"""Finds the rolls in a battle's log of which the player is not told."""

import re

from engine.play.facts import Note, Rolled

ONLY_PICK = {
    *("actor", "target", "opponent", "direction", "wind", "deploy", "first", "flank", "hideout", "zone", "mine"),
    *("peril", "goal", "battle plan", "enemy", "force", "army", "roster", "unit", "lost weapon", "odd-ball"),
    *("arrival", "objective's nature"),
    *("background", "motivation", "class", "gadget", "gear", "personal", "low-tech", "military", "hi-tech"),
}
"""The keys of rolls that pick a place or one of several things. The pick is shown, and the die means nothing."""
UNUSED = {"clock"}
"""The Clock is rolled for in every battle, and told only in one that goes by it."""
SECRET = {"hiding", "secret observation"}


def unreported_rolls(log):
    """Yield the key and dice of each roll that the next lines do not quote, by a die or by a total.

    Those are the lines up to the end of the step, or to the first roll after a line with a number.
    An edit may cut a report short.
    """
    waiting, has_read = [], False
    for entry in log:
        if entry.cause in ("edit", "interrupt"):
            waiting = []
        for fact in entry.facts:
            if isinstance(fact, Rolled):
                if has_read:
                    yield from ((roll.key, roll.dice) for roll in waiting)
                    waiting, has_read = [], False
                is_a_toss = fact.key == "initiative" and fact.figure is None
                if not (is_a_toss or fact.key.endswith("objective") or fact.key in ONLY_PICK | UNUSED | SECRET):
                    waiting.append(fact)
            elif fact.text:
                words = " ".join([fact.text, *(fact.reasons if isinstance(fact, Note) else ())])
                numbers = {int(each) for each in re.findall(r"(?<![\w.-])\d+(?![\w%]|\.\d|\+(?!\d))", words)}
                waiting = [roll for roll in waiting if not numbers & {*roll.dice, sum(roll.dice)}]
                has_read = bool(waiting) and (has_read or bool(numbers))
        if not entry.waiting:
            yield from ((roll.key, roll.dice) for roll in waiting)
            waiting = []
