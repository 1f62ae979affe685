"""Every roll of this game passes through here, so that a story point can change it (page 54)."""

from collections.abc import Callable, Iterable

from engine.play.asks import Choose, Dice, Menu, Option, Procedure, Roll
from engine.play.dice import dice_or_count
from engine.play.facts import Set
from engine.play.game import Now
from engine.play.wording import faces
from engine.tactics.progress import Progress
from engine.tactics.troops.combatant import Combatant

KEEP = "keep"


def roll(
    now: Now, key: str, prompt: str, roller: Combatant | None = None, count: int = 1, needs: int | None = None
) -> Procedure[Dice]:
    """Roll D6s for that figure's side."""
    owner, side = (roller.id, roller.side) if roller else (None, None)
    ask = Roll(key=key, prompt=prompt, count=count, roller=owner, side=side, needs=needs)
    return (yield from offer_a_reroll(now, prompt, (yield from ask), roller)) if count else ()


def d6(now: Now, key: str, prompt: str, roller: Combatant | None = None, needs: int | None = None) -> Procedure[int]:
    return (yield from roll(now, key, prompt, roller, 1, needs))[0]


def two_d6(
    now: Now, key: str, prompt: str, roller: Combatant | None = None, read: Callable[[Dice], Dice] = tuple
) -> Procedure[int]:
    """Roll two dice and return their total. A story point rolls both again."""
    owner, side = (roller.id, roller.side) if roller else (None, None)
    total = sum(read((yield from Roll(key=key, prompt=prompt, count=2, roller=owner, side=side))))
    again = Option(key="again", label="★ Roll both again")
    if not _offers_story_points(now) or (yield from _keep_it(f"{prompt} Rolled: {total}.", [again])) == KEEP:
        return total
    yield _spend(now)
    return (
        yield from _adjusted(sum(read((yield from Roll(key="re-roll", prompt="Roll again.", count=2, side=side)))), 2)
    )


def successes(
    now: Now, key: str, prompt: str, roller: Combatant | None, count: int, needs: int
) -> Procedure[tuple[list[bool], str]]:
    """Roll dice, and return whether each succeeds and the result in words.

    A player with real dice may give just the count.
    """
    owner, side = (roller.id, roller.side) if roller else (None, None)
    ask = Roll(key=key, prompt=prompt, count=count, roller=owner, side=side, needs=needs)
    reply = (yield from dice_or_count(now().table, ask)) if count else ()
    if isinstance(reply, int):
        return [number < reply for number in range(count)], f"{reply} of {count}"
    dice = (yield from offer_a_reroll(now, prompt, reply, roller)) if count else ()
    return [die >= needs for die in dice], faces(dice)


def offer_a_reroll(now: Now, prompt: str, dice: Dice, roller: Combatant | None) -> Procedure[Dice]:
    if not _offers_story_points(now):
        return dice
    options = [Option(key=str(face), label=f"★ Re-roll a {face}") for face in sorted(set(dice))]
    reply = yield from _keep_it(f"{prompt} Rolled: {faces(dice)}.", options)
    if reply == KEEP:
        return dice
    yield _spend(now)
    (new,) = yield from Roll(key="re-roll", prompt="Roll it again.", side=roller.side if roller else None)
    at = dice.index(int(reply))
    return *dice[:at], (yield from _adjusted(new, 1)), *dice[at + 1 :]


def on_a_table(now: Now, name: str, sides: int, entry: Callable[[int], str]) -> Procedure[int]:
    """Roll on a random table. A story point lets the player pick the result."""
    (die,) = yield from Roll(key=name, prompt=f"The {name} table", sides=sides)
    if not _offers_story_points(now):
        return die
    menu = Menu[int]()
    menu.add(die, KEEP, "Keep it", rank="main")
    for result, number in {entry(number): number for number in range(1, sides + 1)}.items():
        menu.add(number, str(number), f"★ {result}", rank="more")
    reply = yield from Choose(key="story", prompt=f"The {name} table gives: {entry(die)}.", options=menu.options)
    if reply != KEEP:
        yield _spend(now)
    return menu[reply]


def _keep_it(prompt: str, others: Iterable[Option]) -> Choose:
    return Choose(key="story", prompt=prompt, options=(Option(key=KEEP, label="Keep it", rank="main"), *others))


def _adjusted(score: int, dice: int) -> Procedure[int]:
    """Ask the player to adjust a re-rolled score, by up to 1 for each die."""
    scores = range(max(score - dice, dice), min(score + dice, 6 * dice) + 1)
    options = tuple(Option(key=str(each), label=str(each)) for each in scores)
    return int((yield from Choose(key="nudge", prompt=f"It shows {score}. What shall it count as?", options=options)))


def _offers_story_points(now: Now) -> bool:
    progress = Progress.of(now())
    return progress.stops_at_dice and progress.story_points > 0


def _spend(now: Now) -> Set:
    return Progress.set(
        "A story point is spent.", story_points=Progress.of(now()).story_points - 1, stops_at_dice=False
    )
