"""Every roll of this game passes through here, so that a story point can change it (page 54)."""

from collections.abc import Callable

from engine.play.asks import Choose, Dice, Menu, Procedure, Roll
from engine.play.dice import dice_or_count
from engine.play.facts import Note, Set
from engine.play.game import Now
from engine.play.wording import faces
from engine.squads.deciding import choose
from engine.squads.rolling import KEEP, pick_a_die, roll_for
from engine.tactics.progress import Progress
from engine.tactics.troops.combatant import Combatant


def roll(
    now: Now, key: str, prompt: str, roller: Combatant | None = None, count: int = 1, needs: int | None = None
) -> Procedure[Dice]:
    """Roll D6s for that figure's side."""
    ask = roll_for(roller, key, prompt, count, needs)
    return (yield from offer_a_reroll(now, prompt, (yield from ask), roller)) if count else ()


def d6(now: Now, key: str, prompt: str, roller: Combatant | None = None, needs: int | None = None) -> Procedure[int]:
    return (yield from roll(now, key, prompt, roller, 1, needs))[0]


def passes(now: Now, key: str, what: str, roller: Combatant | None, needs: int) -> Procedure[bool]:
    """Roll a die for a number, and report the result either way. `what` names the roll, as in "Vex's Saving Throw"."""
    die = yield from d6(now, key, f"{what}, needing {needs}+.", roller, needs)
    yield Note(text=f"{what}: {die}, needing {needs}+, which {'passes' if die >= needs else 'fails'}.")
    return die >= needs


def survives(
    now: Now, key: str, thing: str, roller: Combatant | None = None, needs: int | None = None
) -> Procedure[bool]:
    """Roll for something that breaks on a 1, and report the die."""
    die = yield from d6(now, key, f"{thing} breaks on a 1.", roller, needs)
    yield Note(text=f"{thing} breaks on a 1, and rolls {die}{'' if die == 1 else ', so it is unharmed'}.")
    return die > 1


def two_d6(
    now: Now, key: str, prompt: str, roller: Combatant | None = None, read: Callable[[Dice], Dice] = tuple
) -> Procedure[int]:
    """Roll two dice and return their total. A story point rolls both again."""
    total = sum(read((yield from roll_for(roller, key, prompt, 2))))
    offer = choose("story", f"{prompt} Rolled: {total}.", {KEEP: "Keep it", "again": "★ Roll both again"}, KEEP)
    if not _offers_story_points(now) or (yield from offer) == KEEP:
        return total
    yield _spend(now, f"to re-roll a total of {total}")
    dice = yield from Roll(key="re-roll", prompt="Roll again.", count=2, side=roller.side if roller else None)
    return (yield from _adjusted(sum(read(dice)), 2))


def successes(
    now: Now, key: str, prompt: str, roller: Combatant | None, count: int, needs: int
) -> Procedure[tuple[list[bool], str]]:
    """Roll dice, and return whether each succeeds and the result in words.

    A player with real dice may give just the count.
    """
    reply = (yield from dice_or_count(now().table, roll_for(roller, key, prompt, count, needs))) if count else ()
    if isinstance(reply, int):
        return [number < reply for number in range(count)], f"{reply} of {count}"
    dice = (yield from offer_a_reroll(now, prompt, reply, roller)) if count else ()
    return [die >= needs for die in dice], faces(dice)


def offer_a_reroll(now: Now, prompt: str, dice: Dice, roller: Combatant | None) -> Procedure[Dice]:
    if not _offers_story_points(now) or (at := (yield from pick_a_die("story", prompt, dice, "★ Re-roll a"))) is None:
        return dice
    yield _spend(now, f"to re-roll a {dice[at]}")
    (new,) = yield from Roll(key="re-roll", prompt="Roll it again.", side=roller.side if roller else None)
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
        yield _spend(now, f"to change a roll of {die}")
    return menu[reply]


def _adjusted(score: int, dice: int) -> Procedure[int]:
    """Ask the player to adjust a re-rolled score, by up to 1 for each die."""
    scores = range(max(score - dice, dice), min(score + dice, 6 * dice) + 1)
    yield Note(text=f"The re-roll is {score}.")
    prompt = f"You may adjust the {score}. What does it count as?"
    return int((yield from choose("nudge", prompt, {each: str(each) for each in scores})))


def _offers_story_points(now: Now) -> bool:
    progress = Progress.of(now())
    return progress.stops_at_dice and progress.story_points > 0


def _spend(now: Now, purpose: str) -> Set:
    left = Progress.of(now()).story_points - 1
    return Progress.set(f"A story point is spent {purpose}.", story_points=left, stops_at_dice=False)
