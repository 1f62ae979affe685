"""Every roll of this game passes through here, so that a story point can change it (page 54)."""

from collections.abc import Callable

from engine.play.asks import Choose, Dice, Menu, Option, Procedure, Roll
from engine.play.dice import dice_or_count
from engine.play.facts import Set, advance
from engine.play.game import Now
from engine.play.wording import faces
from engine.tactics.progress import Progress
from engine.tactics.troops.trooper import Trooper

KEEP = "keep"


def roll(
    now: Now, key: str, prompt: str, roller: Trooper | None = None, count: int = 1, needs: int | None = None
) -> Procedure[Dice]:
    """D6s, rolled by that figure's side."""
    owner, side = (roller.id, roller.side) if roller else (None, None)
    ask = Roll(key=key, prompt=prompt, count=count, roller=owner, side=side, needs=needs)
    return (yield from second_thoughts(now, prompt, (yield from ask), roller)) if count else ()


def d6(now: Now, key: str, prompt: str, roller: Trooper | None = None, needs: int | None = None) -> Procedure[int]:
    return (yield from roll(now, key, prompt, roller, 1, needs))[0]


def successes(
    now: Now, key: str, prompt: str, roller: Trooper | None, count: int, needs: int
) -> Procedure[tuple[list[bool], str]]:
    """Whether each die succeeds, and that in words. A player with real dice may give just the count."""
    owner, side = (roller.id, roller.side) if roller else (None, None)
    ask = Roll(key=key, prompt=prompt, count=count, roller=owner, side=side, needs=needs)
    reply = (yield from dice_or_count(now().table, ask)) if count else ()
    if isinstance(reply, int):
        return [number < reply for number in range(count)], f"{reply} of {count}"
    dice = (yield from second_thoughts(now, prompt, reply, roller)) if count else ()
    return [die >= needs for die in dice], faces(dice)


def second_thoughts(now: Now, prompt: str, dice: Dice, roller: Trooper | None) -> Procedure[Dice]:
    if not _is_tempted(now):
        return dice
    options = [Option(key=str(face), label=f"★ Re-roll a {face}") for face in sorted(set(dice))]
    keep = Option(key=KEEP, label="Keep it", rank="main")
    reply = yield from Choose(key="story", prompt=f"{prompt} Rolled: {faces(dice)}.", options=(keep, *options))
    if reply == KEEP:
        return dice
    yield _spend(now)
    (new,) = yield from Roll(key="re-roll", prompt="Roll it again.", side=roller.side if roller else None)
    choices = tuple(Option(key=str(face), label=str(face)) for face in range(max(new - 1, 1), min(new + 1, 6) + 1))
    chosen = yield from Choose(key="nudge", prompt=f"It shows {new}. What shall it count as?", options=choices)
    at = dice.index(int(reply))
    return *dice[:at], int(chosen), *dice[at + 1 :]


def on_a_table(now: Now, name: str, sides: int, entry: Callable[[int], str]) -> Procedure[int]:
    """A roll on a random table, where a story point picks the result."""
    (die,) = yield from Roll(key=name, prompt=f"The {name} table", sides=sides)
    if not _is_tempted(now):
        return die
    menu = Menu[int]()
    menu.add(die, KEEP, "Keep it", rank="main")
    for result, number in {entry(number): number for number in range(1, sides + 1)}.items():
        menu.add(number, str(number), f"★ {result}", rank="more")
    reply = yield from Choose(key="story", prompt=f"The {name} table gives: {entry(die)}.", options=menu.options)
    if reply != KEEP:
        yield _spend(now)
    return menu[reply]


def _is_tempted(now: Now) -> bool:
    progress = Progress.of(now())
    return progress.stops_at_dice and progress.story_points > 0


def _spend(now: Now) -> Set:
    return advance("A story point is spent.", story_points=Progress.of(now()).story_points - 1, stops_at_dice=False)
