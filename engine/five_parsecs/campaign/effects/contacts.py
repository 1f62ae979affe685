"""Effects on Patrons, Enemies, Rumors and Quests."""

from engine.campaign.asking import pick
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.occasion import OFFICIAL, Effect, Occasion, at_random
from engine.five_parsecs.campaign.records import Enemy, Offer, Patron
from engine.five_parsecs.campaign.tables import CHARTS, PLAIN
from engine.five_parsecs.muster.oppositions import OPPOSITIONS, Opposition
from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted


def make_an_enemy(books: Ledger, opposition: Opposition) -> Note:
    enemy = Enemy(id=books.new_id("enemy"), opposition=opposition)
    books.enemies[enemy.id] = enemy
    return Note(text=f"A new Enemy: {enemy.name}.")


def make_a_patron(books: Ledger, name: str) -> Note:
    patron = Patron(id=books.new_id("patron"), name=name)
    books.patrons[patron.id] = patron
    return Note(text=f"A new Patron on this world: {name}.")


def offer_a_job(books: Ledger, known: Patron | None = None) -> Procedure[None]:
    patron = known or (yield from CHARTS["patron"].roll())
    offer = Offer(patron=patron.name, task=(yield from PLAIN["job"].roll()).name, is_known=known is not None)
    books.diary.offers += (offer,)
    yield Note(text=f"A job from {offer.patron}: {offer.task}.")


def _enemy(at: Occasion, _: int) -> Procedure[None]:
    yield make_an_enemy(at.books, (yield from OPPOSITIONS.roll()))


def _nemesis(at: Occasion, extra: int) -> Procedure[None]:
    if not (old := {each.name: each for each in at.books.enemies.values() if not each.is_here}):
        yield Note(text="It comes to nothing, as you have left no Enemy on another world.")
        return
    enemy = yield from pick("nemesis", "Which old Enemy has found you?", old)
    enemy.is_here, enemy.extra = True, extra
    yield Note(text=f"Back as an Enemy, and {extra} stronger: {enemy.name}.")


def _truce(at: Occasion, kind: str) -> Procedure[None]:
    if not (foes := {each.label: each for each in at.books.foes if kind == "any" or each.name in OFFICIAL}):
        yield Note(text="You have no Enemy here.")
        return
    enemy = yield from pick("truce", "Which Enemy do you settle with?", foes)
    enemy.is_here = False
    yield Note(text=f"No longer an Enemy: {enemy.name}.")


def _patron(at: Occasion, _: int) -> Procedure[None]:
    yield make_a_patron(at.books, (yield from CHARTS["patron"].roll()).name)


def _lose_patron(at: Occasion, _: int) -> Procedure[None]:
    if not at.books.patrons:
        yield Note(text="You have no Patron here to lose.")
        return
    patron = yield from at_random(list(at.books.patrons.values()), "Which Patron")
    at.books.patrons.pop(patron.id, None)
    yield Note(text=f"No longer a Patron: {patron.name}.")


def _job(at: Occasion, _: int) -> Procedure[None]:
    yield from offer_a_job(at.books)


def _rumors(at: Occasion, count: int) -> Procedure[None]:
    at.books.rumors += count
    yield Note(text=f"You have {counted(at.books.rumors, 'Rumor')}.")


def _clues(at: Occasion, count: int) -> Procedure[None]:
    at.books.clues += count
    yield Note(text=f"You have {counted(at.books.clues, 'Quest Clue')}.")


def _quest_on(at: Occasion, needs: int) -> Procedure[None]:
    die = yield from one_die("quest", f"It leads to a Quest on {needs}+.", needs=needs)
    at.books.quests += die >= needs
    yield Note(text=f"A {die}: it leads to {'a' if die >= needs else 'no'} Quest.")


EFFECTS: dict[str, Effect] = {
    "enemy": _enemy,
    "nemesis": _nemesis,
    "truce": _truce,
    "patron": _patron,
    "lose_patron": _lose_patron,
    "job": _job,
    "rumors": _rumors,
    "clues": _clues,
    "quest_on": _quest_on,
}
