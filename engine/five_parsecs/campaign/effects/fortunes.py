"""Effects on one character."""

from collections.abc import Collection
from functools import partial

from engine.campaign.asking import pick
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.occasion import Effect, Occasion
from engine.five_parsecs.campaign.records import LOWEST, Character
from engine.five_parsecs.muster.characters import ABILITIES, ORIGINS, Ability
from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.wording import counted

ADVANCE, ADVANCE_XP = 0.5, 5


def raisable(books: Ledger, character: Character, but: Collection[Ability] = ()) -> dict[str, Ability]:
    """By label. Those that half a point would round up come first, and Tech last."""
    abilities = [each for each in ABILITIES if each not in but and books.can_raise(character, each)]
    abilities.sort(key=lambda each: (each == "tech", books.score(character, each) % 1 == 0, getattr(character, each)))
    return {f"{ABILITIES[each]}, now {books.score(character, each):g}": each for each in abilities}


def advance(books: Ledger, character: Character, ability: Ability) -> Note:
    character.advances += (ability,)
    return books.change(character, ability, ADVANCE)


def _ability(ability: Ability, at: Occasion, amount: float) -> Procedure[None]:
    yield at.books.change(at.who, ability, amount)


def _xp(at: Occasion, xp: int) -> Procedure[None]:
    yield at.books.teach(at.who, xp)


def _sick_bay(at: Occasion, turns: int) -> Procedure[None]:
    yield at.books.confine(at.who, turns)


def _heal(at: Occasion, turns: int) -> Procedure[None]:
    if (who := at.who).sick_bay:
        who.sick_bay = max(who.sick_bay - turns, 0)
        left = f"has {counted(who.sick_bay, 'turn')} left in" if who.sick_bay else "leaves the"
        yield Note(text=f"{who.name} {left} sick bay.")


def _heal_or_xp(at: Occasion, amount: int) -> Procedure[None]:
    yield from (_heal if at.who.sick_bay else _xp)(at, amount)


def _away(at: Occasion, turns: int) -> Procedure[None]:
    at.who.away = turns
    at.books.diary.done += (f"{at.who.id} left",)
    yield Note(text=f"{at.who.name} is away for {counted(turns, 'turn')}.")


def _milestone(at: Occasion, _: int) -> Procedure[None]:
    if at.who.has_had_a_milestone:
        yield from at.books.part_with(at.who, "moved on, after a second milestone", with_kit=True)
    else:
        at.who.has_had_a_milestone = True
        yield Note(text=f"{at.who.name} will leave at another milestone, or after more than 5 turns in sick bay.")


def _new_motivation(at: Occasion, _: int) -> Procedure[None]:
    motivation = yield from ORIGINS[1].roll()
    at.who.motivation = motivation.name
    yield Note(text=f"{at.who.name} is now driven by {motivation.name}.")
    yield from at.apply({str(ability): amount for ability, amount in motivation.raises.items()})


def _love(at: Occasion, motivation: str) -> Procedure[None]:
    yield from at.apply({"xp": "1D6"} if at.who.motivation == motivation else {})


def _transcend(at: Occasion, _: int) -> Procedure[None]:
    at.who.needs_no_pay = True
    yield Note(text=f"{at.who.name} no longer needs paying.")


def _reconfigure(at: Occasion, amount: int) -> Procedure[None]:
    books, who = at.books, at.who
    spare = {ABILITIES[each]: each for each in reversed(ABILITIES) if getattr(who, each) - amount >= LOWEST[each]}
    if not spare:
        yield Note(text=f"{who.name} has no score that can be lowered.")
        return
    lowered = yield from pick("lower", f"Which of {who.name}'s scores loses {amount}?", spare)
    raised = yield from pick("raise", f"Which gains {amount}?", raisable(books, who, [lowered]))
    yield books.change(who, lowered, -amount)
    yield books.change(who, raised, amount)


def _retrain(at: Occasion, _: int) -> Procedure[None]:
    books, who = at.books, at.who
    if taken := list(who.advances):
        undone = yield from pick("lower", "Which Advance is undone?", {ABILITIES[each]: each for each in taken})
        raised = yield from pick("raise", "Which takes its place?", raisable(books, who, [undone]))
        taken.remove(undone)
        who.advances = tuple(taken)
        yield books.change(who, undone, -ADVANCE)
        yield advance(books, who, raised)


EFFECTS: dict[str, Effect] = {
    **{ability: partial(_ability, ability) for ability in ABILITIES},
    "xp": _xp,
    "sick_bay": _sick_bay,
    "heal": _heal,
    "heal_or_xp": _heal_or_xp,
    "away": _away,
    "milestone": _milestone,
    "new_motivation": _new_motivation,
    "love": _love,
    "transcend": _transcend,
    "reconfigure": _reconfigure,
    "retrain": _retrain,
}
