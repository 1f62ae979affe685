"""A Five Parsecs campaign played from a script. Numbers are dice, and words are the start of a button."""

from collections import Counter

from engine.campaign.books import OFF_THE_TABLE, written_up
from engine.campaigns import campaign_rules
from engine.five_parsecs.campaign.effects.contacts import make_a_patron, make_an_enemy
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character
from engine.five_parsecs.muster.characters import ABILITIES
from engine.five_parsecs.muster.oppositions import OPPOSITIONS
from engine.five_parsecs.options import Options
from engine.play.asks import Choose, Option, Rolling
from engine.play.forms import Desk
from engine.play.game import Game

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


class Playing:
    def __init__(self, books, procedure=None):
        """The campaign from the step that its books are at, or else just the one procedure."""

        def next_step(now):
            return written_up(Ledger, once, now) if procedure and now().values else RULES.next_step(now)

        def once(books):
            yield from procedure(books)
            yield from Choose(key="done", prompt="Done.", options=(Option(key="done", label="Done"),))

        self._before, self.miniatures = tally(books), ()
        self.game = Game(next_step, OFF_THE_TABLE, 0)
        self.game.edit(list(books.facts_since(self.game.state)), interrupts=True)

    def __call__(self, *script):
        """A button on a tile or chip is written with its name: `Ash: Train`."""
        left = list(script)
        while left:
            if isinstance(self.ask, Rolling):
                dice, left = left[: self.ask.count], left[self.ask.count :]
                self.game.answer(dice)
            else:
                wanted = left.pop(0)
                keys = [key for label, key in self.buttons.items() if label.startswith(str(wanted))]
                assert keys, f"{self.ask.prompt} There is no {wanted!r} in {list(self.buttons)}"
                self.game.answer(keys[0])
        return self

    def file(self, form, subject=None, **values):
        self.game.edit(RULES.forms[form].file(self.desk(subject), values).facts)
        return self

    def delete(self, form, subject):
        self.game.edit(RULES.forms[form].delete(self.desk(subject)).facts)
        return self

    def desk(self, subject=None):
        ids = {name: key for key, name in reversed(self._names.items())}
        return Desk(self.game.state, {}, subject and ids[subject], crew=self.miniatures)

    def changes(self):
        """Since it was last asked."""
        before, self._before = self._before, tally(self.books)
        differences = {key: self._before[key] - before[key] for key in (*before, *self._before)}
        return {key: amount for key, amount in differences.items() if amount}

    def __getitem__(self, name):
        return next(each for each in self.books.characters.values() if each.name == name)

    @property
    def _names(self):
        books = self.books
        shelves = books.characters | books.things | books.enemies | books.patrons
        return {key: record.name for key, record in shelves.items()}

    @property
    def buttons(self):
        names, buttons = self._names, {}
        for option in self.ask.options:
            buttons.setdefault(f"{names[option.figure]}: {option.label}" if option.figure else option.label, option.key)
        return buttons

    @property
    def books(self):
        return Ledger.of(self.game.state)

    @property
    def ask(self):
        return self.game.ask

    @property
    def story(self):
        return " ".join(fact.text for entry in self.game.log for fact in entry.facts if fact.text)


def outcome(books, procedure, *script):
    """What the procedure changes, given exactly that script."""
    playing = Playing(books, procedure)(*script)
    assert playing.ask.key == "done", playing.ask.prompt
    return playing.changes()
