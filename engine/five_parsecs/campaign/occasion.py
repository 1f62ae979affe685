"""Applying a table's entry, or the use of an item."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from engine.campaign.asking import amount_of, pick
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character, Thing
from engine.five_parsecs.campaign.tables import CHARTS, FINDS, Happening, Whom
from engine.five_parsecs.figures.items import Effect as Knack
from engine.five_parsecs.muster.characters import Does
from engine.play.asks import Procedure, Roll
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted

T = TypeVar("T")
Effect: TypeAlias = Callable[["Occasion", Any], Procedure[None]]
"""It is given the value that the entry has for it, with any dice rolled."""

NO = "No, thank you"
ROLLS_TWICE: dict[str, Knack] = {"trade": "trades_twice", "exploration": "explores_twice"}
OFFICIAL = "Enforcers", "Secret agents", "Black ops", "Guild troops"
"""The Enemies that count as authorities."""


class Occasion(NamedTuple):
    books: Ledger
    effects: Mapping[str, Effect]
    who: Character
    bearer: Character | None = None
    """Who gets what is found, in place of the stash."""
    using: Thing | None = None

    def apply(self, does: Does) -> Procedure[None]:
        for name, values in does.items():
            for value in values if isinstance(values, tuple) else [values]:
                yield from self.effects[name](self, (yield from amount_of(value, name.replace("_", " "))))

    def roll_on(self, kind: str, *, as_a_job: bool = False) -> Procedure[None]:
        chart, has_a_knack = CHARTS[kind], as_a_job and self.books.effect(self.who, ROLLS_TWICE[kind])
        whose = f"{self.who.name}'s {kind}" if as_a_job or kind == "character event" else kind.capitalize()
        dice = yield from Roll(key=kind, prompt=f"{whose}: roll on the table.", count=1 + bool(has_a_knack), sides=100)
        choices = {chart.at(die).name.capitalize(): die for die in dice}
        die = yield from pick("either", f"{self.who.name} rolls twice. Which is it?", choices)
        yield Note(text=f"{whose}, {die}: {chart.at(die).name}.")
        yield from self.play(chart.at(die))

    def play(self, entry: Happening, *, is_tempting: bool = True) -> Procedure[None]:
        if not entry.offer:
            yield from self.apply(entry.does)
            return
        price = f" for {counted(entry.cost, 'Credit')}" if entry.cost else ""
        for number in range(entry.times):
            if lack := self.lack(entry):
                if number == 0:
                    yield Note(text=f"You cannot take that up without {lack}.")
                return
            choices = {f"{entry.offer}{price}": True, NO: False}
            prompt, hint = f"{entry.name.capitalize()}.", f"You have {counted(self.books.credits, 'Credit')}."
            upkeep = len(self.books.crew) if entry.cost else 0
            is_cheap = not entry.swaps and self.books.credits - entry.cost >= upkeep
            suggested = None if is_tempting and is_cheap and number == 0 else NO
            if not (yield from pick("offer", prompt, choices, hint if entry.cost else "", suggested)):
                return
            yield from self.take(entry)

    def lack(self, entry: Happening) -> str | None:
        """What stands in the way of it."""
        books = self.books
        needs: dict[str | None, Callable[[], object]] = {
            None: lambda: True,
            "damage": lambda: any(not thing.works for thing in books.at_hand),
            "another item": lambda: self.tradable("item"),
            "a berth": lambda: books.has_a_berth,
            "an official Enemy": lambda: any(foe.name in OFFICIAL for foe in books.foes),
        }
        wants = {
            counted(entry.cost, "Credit"): entry.cost > books.credits,
            "something broken" if entry.needs == "damage" else entry.needs: not needs[entry.needs](),
            f"a spare {entry.swaps}": entry.swaps and not self.tradable(entry.swaps),
            "someone whom it would help": entry.whom and not self.candidates(entry.whom),
            "waiting for the next turn": entry.once_a_turn and entry.name in books.diary.done,
        }
        return next((want for want, is_wanting in wants.items() if is_wanting), None)

    def take(self, entry: Happening) -> Procedure[None]:
        """Its price is paid, and the thing that is being used is used up."""
        books, at = self.books, self
        if entry.whom and (candidates := self.candidates(entry.whom)):
            at = self._replace(who=(yield from somebody("For whom?", candidates)))
        if entry.swaps and (things := self.tradable(entry.swaps)):
            yield books.discard((yield from pick("swap", "Give up what?", books.labelled(things))), "Given up")
        if entry.cost:
            yield books.earn(-entry.cost)
        if self.using:
            if entry.once_a_turn:
                books.diary.done += (entry.name,)
            yield books.use_up(self.using)
        yield from at.apply(entry.does)

    def tradable(self, kind: str) -> list[Thing]:
        """The stash's come first."""
        things = [thing for thing in self.books.loose if thing.is_tradable and thing is not self.using]
        suits = {"weapon": lambda thing: thing.weapon, "artifact": lambda thing: thing.name in FINDS["artifact"]}
        return sorted(filter(suits.get(kind, bool), things), key=lambda thing: bool(thing.holder))

    def candidates(self, whom: Whom) -> list[Character]:
        suits: dict[Whom, Callable[[Character], object]] = {
            "anyone": bool,
            "learner": lambda each: not self.books.effect(each, "gains_no_xp"),
            "sick": lambda each: each.sick_bay,
            "advanced": lambda each: each.advances,
        }
        return list(filter(suits[whom], self.books.aboard))


def somebody(prompt: str, characters: Iterable[Character]) -> Procedure[Character]:
    return pick("whom", prompt, {each.name: each for each in characters})


def at_random(choices: Sequence[T], question: str) -> Procedure[T]:
    if len(choices) == 1:
        return choices[0]
    names = (str(getattr(each, "name", each)) for each in choices)
    prompt = f"{question}: {', '.join(f'{face} for {name}' for face, name in enumerate(names, 1))}."
    return choices[(yield from one_die("at random", prompt, sides=len(choices))) - 1]
