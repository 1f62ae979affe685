"""Effects on who is in the crew, and how they get on."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from engine.five_parsecs.campaign.joining import TERMS, join
from engine.five_parsecs.campaign.ledger import MAX_CREW
from engine.five_parsecs.campaign.occasion import Effect, Occasion, at_random, somebody
from engine.five_parsecs.campaign.records import Character
from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Note

Bond = Literal["friends", "rivals", "quarrels"]


def set_bond(bond: Bond, one: Character, other: Character, *, holds: bool = True) -> None:
    for each, partner in ((one, other), (other, one)):
        others = tuple(kept for kept in getattr(each, bond) if kept != partner.id)
        setattr(each, bond, (*others, partner.id) if holds else others)


def _newcomer(at: Occasion, kind: str) -> Procedure[None]:
    if at.books.has_a_berth:
        yield from join(at, TERMS[kind])
    else:
        yield Note(text=f"The ship has only {MAX_CREW} berths.")


def _xp_for_all(at: Occasion, xp: int) -> Procedure[None]:
    for character in at.books.aboard:
        yield at.books.teach(character, xp)


def _character_event(at: Occasion, _: int) -> Procedure[None]:
    if aboard := at.books.aboard:
        yield from at._replace(who=(yield from at_random(aboard, "Whose event it is"))).roll_on("character event")


def _new_leader(at: Occasion, reactions: float) -> Procedure[None]:
    books = at.books
    old = books.characters.get(books.leader or "", books.captain)
    if not (others := [each for each in books.aboard if each is not old]):
        yield Note(text="There is nobody else to lead.")
        return
    new = yield from somebody(f"Who takes over from {old.name}?", others)
    books.leader = new.id
    yield Note(text=f"{new.name} leads the crew now.")
    yield books.change(new, "reactions", reactions)
    if (yield from one_die("old leader", f"{old.name} leaves on a 1.", needs=2)) == 1:
        yield from books.part_with(old, "left, on losing the lead", with_kit=True)


def _with_another(
    effect: Callable[[Occasion, Character, int], Procedure[None]], at: Occasion, amount: int
) -> Procedure[None]:
    if others := [each for each in at.books.aboard if each is not at.who]:
        yield from effect(at, (yield from at_random(others, "With whom")), amount)
    else:
        yield Note(text="There is nobody else aboard.")


def _fight(at: Occasion, other: Character, turns: int) -> Procedure[None]:
    pair, totals = (at.who, other), []
    for each in pair:
        totals.append((yield from one_die("fight", f"{each.name} fights.")) + int(at.books.score(each, "combat_skill")))
    set_bond("quarrels", *pair)
    yield Note(text=f"{at.who.name} fights {other.name}: {totals[0]} against {totals[1]}.")
    yield from (at.books.confine(each, turns) for each, total in zip(pair, totals, strict=True) if total == min(totals))


def _friendship(at: Occasion, other: Character, xp: int) -> Procedure[None]:
    set_bond("friends", at.who, other)
    set_bond("rivals", at.who, other, holds=False)
    yield Note(text=f"{at.who.name} and {other.name} are friends now.")
    yield at.books.teach(at.who, xp)
    yield at.books.teach(other, xp)


def _rivalry(at: Occasion, other: Character, _: int) -> Procedure[None]:
    if other.id in at.who.friends:
        yield Note(text=f"{at.who.name} and {other.name} are friends, so nothing comes of it.")
        return
    set_bond("rivals", at.who, other)
    set_bond("quarrels", at.who, other)
    yield Note(text=f"{at.who.name} and {other.name} will not share a job.")


EFFECTS: dict[str, Effect] = {
    "newcomer": _newcomer,
    "xp_for_all": _xp_for_all,
    "character_event": _character_event,
    "new_leader": _new_leader,
    "fight": partial(_with_another, _fight),
    "friendship": partial(_with_another, _friendship),
    "rivalry": partial(_with_another, _rivalry),
}
