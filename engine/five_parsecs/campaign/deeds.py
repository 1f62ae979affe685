"""What can be done whenever the crew is on its ship: using and mending things, Advances and two of the Stars."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from engine.campaign.asking import Deed, junction, pick
from engine.five_parsecs.campaign.effects import occasion
from engine.five_parsecs.campaign.effects.fortunes import ADVANCE, ADVANCE_XP, advance, raisable
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character, Thing
from engine.play.asks import Option, Procedure
from engine.play.facts import Note
from engine.play.wording import counted

LATER = "Later"


def aboard_ship(
    books: Ledger, prompt: str, ways: Iterable[Option], deeds: Iterable[Deed] = (), **fields: Any
) -> Procedure[str | None]:
    """A step's own question, with the deeds that every step has."""
    return junction(books.step, prompt, ways, (*deeds, *_uses(books), *_care(books), *stars(books)), **fields)


def spend_xp(books: Ledger, character: Character) -> Procedure[None]:
    while character.xp >= ADVANCE_XP:
        prompt = f"{character.name} has {character.xp} XP. What gains {ADVANCE:g}, for {ADVANCE_XP} XP?"
        ability = yield from pick("advance", prompt, {**raisable(books, character), LATER: None})
        if not ability or character.xp < ADVANCE_XP:
            return
        character.xp -= ADVANCE_XP
        yield advance(books, character, ability)


def pay_for_repairs(books: Ledger, character: Character) -> Procedure[None]:
    cost, character.repairs = character.repairs, 0
    yield books.earn(-cost, f"to repair {character.name}")


def stars(books: Ledger) -> Iterator[Deed]:
    def wish(star: str, does: dict[str, str]) -> Procedure[None]:
        books.spend_star(star)
        yield Note(text="A Star of the Story is used.")
        yield from occasion(books).apply(does)

    if books.options.star_rainy_day:
        yield Deed(None, "★ Rainy day fund", partial(wish, "star_rainy_day", {"credits": "1D6"}), "1D6 Credits", "more")
    if books.options.star_mate and books.has_a_berth:
        mate = partial(wish, "star_mate", {"newcomer": "recruit"})
        yield Deed(None, "★ Did you ever meet my mate?", mate, "A new character joins", "more")


def _uses(books: Ledger) -> Iterator[Deed]:
    for thing in books.loose:
        at = occasion(books)._replace(using=thing)
        for use in thing.good.uses if thing.good and thing.works else ():
            if not at.lack(use):
                yield Deed(thing.id, use.name, partial(at.take, use), counted(use.cost, "Credit") if use.cost else "")
        if 0 < thing.repair_cost <= books.credits and not thing.is_destroyed:
            yield Deed(thing.id, "Repair", partial(_repair, books, thing), counted(thing.repair_cost, "Credit"))


def _care(books: Ledger) -> Iterator[Deed]:
    for each in books.aboard:
        if each.xp >= ADVANCE_XP:
            yield Deed(each.id, "Advance", partial(spend_xp, books, each), f"{ADVANCE_XP} XP")
        if 0 < each.repairs <= books.credits:
            yield Deed(
                each.id, "Repair", partial(pay_for_repairs, books, each), counted(each.repairs, "Credit"), "plain"
            )


def _repair(books: Ledger, thing: Thing) -> Procedure[None]:
    cost, thing.repair_cost = thing.repair_cost, 0
    yield books.earn(-cost, f"to repair the {thing.title}")
