"""A Five Parsecs campaign played from a script. Numbers are dice, and words are the start of a button."""

from collections import Counter

from engine.campaigns import campaign_rules
from engine.five_parsecs.campaign.effects.contacts import make_a_patron, make_an_enemy
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character
from engine.five_parsecs.muster.characters import ABILITIES
from engine.five_parsecs.muster.oppositions import OPPOSITIONS
from engine.five_parsecs.options import Options
from tests.support.campaign import Chronicle

RULES = campaign_rules("five-parsecs")
NO_STARS = {name: False for name in Options.model_fields if name.startswith("star_")}
COUNTED = "credits", "rumors", "clues", "quests", "free_wages", "is_hosted"
PERSONAL = *ABILITIES, "xp", "sick_bay", "repairs", "away", "has_had_a_milestone", "needs_no_pay"


def books_of(*crew, stash=(), enemies=(), patrons=(), options=None, **fields):
    """A character is a name, or its fields with its `kit`. An Enemy in brackets has been left behind."""
    settings = {"player_dice": "my own dice"} | NO_STARS | (options or {})
    books = Ledger(**{"credits": 10, "turn": 1, "step": "travel", "settings": settings} | fields)
    for each in crew:
        given = {"name": each} if isinstance(each, str) else dict(each)
        kit = given.pop("kit", ())
        character = books.enrol(Character(**given))
        for thing in kit:
            books.add(holder=character, **_thing(thing))
    for thing in stash:
        books.add(**_thing(thing))
    for name in enemies:
        make_an_enemy(books, OPPOSITIONS[name.strip("()")])
        list(books.enemies.values())[-1].is_here = not name.startswith("(")
    for name in patrons:
        make_a_patron(books, name)
    return books


def _thing(thing):
    return {"name": thing} if isinstance(thing, str) else thing


def tally(books):
    """All that counts, as numbers."""
    counts = Counter({name: getattr(books, name) for name in COUNTED} | {"tip": books.diary.tip})
    counts.update(f"job for {offer.patron}: {offer.task}" for offer in books.diary.offers)
    counts.update(f"Patron {each.name}" for each in books.patrons.values())
    counts.update(f"Enemy {each.label}" for each in books.foes)
    counts.update(thing.label for thing in books.stash)
    for each in books.characters.values():
        counts[each.name], counts[f"{each.name} leads"] = not each.gone, each.id == books.leader
        counts.update(
            {f"{each.name} {field}": getattr(each, field) - getattr(Character(), field) for field in PERSONAL}
        )
        counts.update(f"{each.name}'s {thing.label}" for thing in books.carried_by(each))
        for bond in ("friends", "rivals", "quarrels"):
            counts.update(f"{each.name} {bond} {books.characters[other].name}" for other in getattr(each, bond))
    return counts


class Playing(Chronicle):
    rules, model = RULES, Ledger

    def __init__(self, books, procedure=None):
        self._before = tally(books)
        super().__init__(books, procedure)

    def records(self):
        books = self.books
        return books.characters | books.things | books.enemies | books.patrons

    def changes(self):
        """Since it was last asked."""
        before, self._before = self._before, tally(self.books)
        differences = {key: self._before[key] - before[key] for key in (*before, *self._before)}
        return {key: amount for key, amount in differences.items() if amount}


def outcome(books, procedure, *script):
    """What the procedure changes, given exactly that script."""
    playing = Playing(books, procedure)(*script)
    assert playing.ask.key == "done", playing.ask.prompt
    return playing.changes()
