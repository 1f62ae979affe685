"""Grenades and single-use items, which a battle uses up."""

from collections import Counter
from collections.abc import Iterable, Iterator

from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character, Thing
from engine.five_parsecs.report import Service
from engine.play.facts import Note


def used_in_battle(books: Ledger, character: Character, service: Service) -> Counter[str]:
    """Count the uses of each item by name, less the grenades that its pack was short of when the battle began."""
    return Counter(service.used) - Counter(books.sheet(character)["used"])


def consume(books: Ledger, things: Iterable[Thing], uses: Counter[str], user: str) -> Iterator[Note]:
    """Take those uses from the things in order, and discard each one that runs out."""
    uses = uses.copy()
    for thing in things:
        if (item := thing.weapon or thing.gear) and thing.is_consumable:
            taken = min(uses[item.name], thing.left)
            uses[item.name] -= taken
            thing.left -= taken
            if not thing.left:
                yield books.discard(thing, f"Used up by {user}")
