"""Paying the crew, letting someone go, and the sick bay (page 33)."""

from collections.abc import Iterator
from functools import partial

from engine.campaign.asking import Deed, pick
from engine.five_parsecs.campaign.deeds import LATER, aboard_ship, pay_for_repairs
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character, Thing
from engine.play.asks import Option, Procedure
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted, listed

NOTHING = "nothing"
SICK_BAY_PATIENCE = 5

Wage = int | Thing | None
"""Credits, an item, or no pay at all."""


def upkeep(books: Ledger) -> Procedure[bool]:
    if "appetites" not in books.diary.done:
        yield from _appetites(books)
    wages = _wages(books)
    total = sum(wage for wage in wages.values() if isinstance(wage, int))
    unpaid = [books.characters[each].name for each, wage in wages.items() if wage is None]
    reply = yield from aboard_ship(
        books,
        "Pay the crew.",
        [Option(key="pay", label=f"Pay {counted(total, 'Credit')}" if total else "Go on", rank="main")],
        _terms(books, wages),
        hint=f"You have {counted(books.credits, 'Credit')}. An item from the stash does as well.",
        warnings=(f"Unpaid, and so doing no job: {listed(unpaid)}.",) if unpaid else (),
    )
    if reply is None:
        return False
    books.free_wages, books.is_hosted = 0, False
    books.diary.idle = tuple(each for each, wage in wages.items() if wage is None)
    yield books.earn(-total, "in upkeep") if total else Note(text="No Credits are paid in upkeep.")
    for each, wage in wages.items():
        if isinstance(wage, Thing):
            yield books.discard(wage, f"Paid to {books.characters[each].name}")
    if unpaid:
        yield Note(text=f"Unpaid: {listed(unpaid)}.")
    return True


def sick_bay(books: Ledger) -> Procedure[None]:
    if books.friend and books.friend.sick_bay:
        books.friend.sick_bay -= 1
    for each in books.crew:
        if 0 < each.repairs <= books.credits:
            choices = {f"Repair for {counted(each.repairs, 'Credit')}": True, LATER: False}
            if (yield from pick("repairs", f"{each.name} is out of action.", choices)):
                yield from pay_for_repairs(books, each)
        if not each.sick_bay:
            continue
        each.sick_bay -= 1
        each.sick_since_then += each.has_had_a_milestone
        books.diary.idle += (each.id,)
        if each.sick_since_then > SICK_BAY_PATIENCE:
            yield from books.part_with(each, "moved on, after too long in sick bay", with_kit=True)
        elif not each.sick_bay:
            yield Note(text=f"{each.name} leaves the sick bay, in time to fight but not for a job.")


def _appetites(books: Ledger) -> Procedure[None]:
    books.diary.done += ("appetites",)
    for each in _earners(books):
        if needs := int(books.effect(each, "eats_double_on")):
            die = yield from one_die("appetite", f"{each.name} costs 1 Credit more on {needs}+.")
            if die >= needs:
                books.diary.hungry += (each.id,)
                yield Note(text=f"A {die}: {each.name} costs 1 Credit more this turn.")


def _earners(books: Ledger) -> list[Character]:
    return [
        each for each in books.aboard if not (each.sick_bay or each.needs_no_pay or books.effect(each, "needs_no_pay"))
    ]


def _wages(books: Ledger) -> dict[str, Wage]:
    """Free keep goes to the dearest first. Credits go down the crew for as long as they last."""
    diary, purse = books.diary, books.credits
    earners = sorted(_earners(books), key=lambda each: each.id not in diary.hungry)
    wages: dict[str, Wage] = {}
    for each in () if books.is_hosted else earners[books.free_wages :]:
        cost, instead = 1 + (each.id in diary.hungry), diary.wages.get(each.id)
        thing = books.things.get(instead or "")
        if thing and not thing.holder:
            wages[each.id] = thing
        elif instead == NOTHING or cost > purse:
            wages[each.id] = None
        else:
            wages[each.id], purse = cost, purse - cost
    return wages


def _spare_things(books: Ledger) -> dict[str, Thing]:
    return books.labelled(
        each for each in books.stash if each.is_tradable and each.id not in books.diary.wages.values()
    )


def _terms(books: Ledger, wages: dict[str, Wage]) -> Iterator[Deed]:
    def settle(character: Character, instead: str | None) -> Procedure[None]:
        books.diary.wages.pop(character.id, None)
        if instead == "item":
            instead = (yield from pick("wage", f"Pay {character.name} with what?", _spare_things(books))).id
        books.diary.wages |= {character.id: instead} if instead else {}

    for each in books.aboard:
        if each.id in wages:
            wage, price = wages[each.id], counted(1 + (each.id in books.diary.hungry), "Credit")
            yield Deed(each.id, price, partial(settle, each, None), rank="plain", chosen=isinstance(wage, int))
            if isinstance(wage, Thing) or _spare_things(books):
                what = wage.title if isinstance(wage, Thing) else ""
                yield Deed(each.id, "An item", partial(settle, each, "item"), what, "plain", chosen=bool(what))
            yield Deed(each.id, "No pay", partial(settle, each, NOTHING), rank="plain", chosen=wage is None)
        yield Deed(each.id, "Dismiss", partial(_dismiss, books, each), "You keep one of their items")


def _dismiss(books: Ledger, character: Character) -> Procedure[None]:
    if things := books.labelled(each for each in books.carried_by(character) if not each.is_bound):
        kept = yield from pick("keep", f"Which of {character.name}'s items do you keep?", things)
        kept.holder = None
        yield Note(text=f"Into the stash: {kept.label}.")
    yield from books.part_with(character, "dismissed", with_kit=True)
