"""Going to and from the sister games (pages 56 and 57). Whoever goes keeps their scores and equipment."""

from collections.abc import Iterator
from functools import partial

from engine.campaign.asking import Deed, pick
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character, Thing
from engine.five_parsecs.muster.characters import ORIGINS
from engine.play.asks import Procedure, Roll
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted

GANGS, SALVAGE, BUG_HUNT = SISTER_GAMES = "Gang Warfare", "Salvage Crew", "Bug Hunt"
LICENSE, POSTAGE, FOLLOWS_ON = 20, 1, 5
ENLISTS_ON, VETERAN_SKILL, MAX_APPLICATIONS = 7, 1.5, 2


def fare_from(game: str) -> int:
    return int(game == GANGS)


def game_of(character: Character) -> str | None:
    return next((game for game in SISTER_GAMES if character.gone == _gone_to(game)), None)


def shake_off_enemies(books: Ledger) -> Procedure[None]:
    for enemy in books.foes:
        die = yield from one_die("pursuit", f"{enemy.name}: they follow you on {FOLLOWS_ON}+.", needs=FOLLOWS_ON)
        enemy.is_here = die >= FOLLOWS_ON
        yield Note(text=f"{enemy.name}, a {die}: they {'follow you' if enemy.is_here else 'stay behind'}.")


def changing_careers(books: Ledger) -> Iterator[Deed]:
    for game in (GANGS, SALVAGE):
        yield Deed(
            None, f"Take the whole crew to {game}", partial(_all_go, books, game), "It ends this campaign", "more"
        )


def returns(books: Ledger) -> Iterator[Deed]:
    for each in books.characters.values():
        if (game := game_of(each)) and fare_from(game) <= books.credits and books.has_a_berth:
            price = counted(fare_from(game), "Credit") if fare_from(game) else ""
            yield Deed(each.id, "Bring back", partial(_bring_back, books, each, game), price, "plain")


def departures(books: Ledger) -> Iterator[Deed]:
    """After the battle's XP has been collected."""
    for each in books.aboard:
        yield Deed(each.id, f"Send to {GANGS}", partial(_send, books, each, GANGS))
        yield Deed(
            each.id, f"Send to {SALVAGE}", partial(_send_to_salvage, books, each), f"{LICENSE} Credits, or a loan"
        )
        if each.applications < MAX_APPLICATIONS and f"{each.id} applied" not in books.diary.done:
            needs = ENLISTS_ON - _merits(books, each)
            yield Deed(each.id, f"Enlist for {BUG_HUNT}", partial(_enlist, books, each, needs), f"{needs}+ on 2D6")
    for thing in books.stash:
        if books.credits >= POSTAGE and not thing.is_bound:
            yield Deed(
                thing.id, "Mail it to another campaign", partial(_mail, books, thing), counted(POSTAGE, "Credit")
            )


def _gone_to(game: str) -> str:
    return f"gone to {game}"


def _send(books: Ledger, character: Character, game: str) -> Procedure[None]:
    character.gone = _gone_to(game)
    yield Note(text=f"{character.name} has {character.gone}.")
    yield from books.find_a_leader()


def _buy_a_license(books: Ledger) -> Procedure[None]:
    ways = {f"Pay {LICENSE} Credits": True} if books.credits >= LICENSE else {}
    if (yield from pick("license", "How is the Salvage License paid for?", ways | {"With a loan": False})):
        yield books.earn(-LICENSE, "for a Salvage License")
    else:
        yield Note(text=f"The Salvage License is bought with a loan of {LICENSE} Credits, under that game's rules.")


def _send_to_salvage(books: Ledger, character: Character) -> Procedure[None]:
    yield from _buy_a_license(books)
    yield from _send(books, character, SALVAGE)


def _all_go(books: Ledger, game: str) -> Procedure[None]:
    if game == SALVAGE:
        yield from _buy_a_license(books)
        for enemy in books.foes:
            enemy.is_here = False
    yield from shake_off_enemies(books)
    for character in books.crew:
        character.gone = _gone_to(game)
    yield Note(text=f"The crew has {_gone_to(game)}, with {counted(books.credits, 'Credit')}.")


def has_a_military_past(character: Character) -> bool:
    pasts = zip((ORIGINS[0], ORIGINS[2]), (character.background, character.calling), strict=True)
    return any(name in chart and chart[name].is_military for chart, name in pasts)


def _merits(books: Ledger, character: Character) -> int:
    return (
        has_a_military_past(character)
        + (books.score(character, "combat_skill") >= VETERAN_SKILL)
        + books.has_served_the_state
    )


def _enlist(books: Ledger, character: Character, needs: int) -> Procedure[None]:
    total = sum((yield from Roll(key="enlist", prompt=f"{character.name} is accepted on {needs}+.", count=2)))
    books.diary.done += (f"{character.id} applied",)
    character.applications += total < needs
    yield Note(text=f"{character.name} rolls {total}, and is {'accepted' if total >= needs else 'turned down'}.")
    if total >= needs:
        yield from _send(books, character, BUG_HUNT)


def _bring_back(books: Ledger, character: Character, game: str) -> Procedure[None]:
    if fare := fare_from(game):
        yield books.earn(-fare)
    character.gone = None
    yield Note(text=f"{character.name} is back from {game}.")
    yield from books.find_a_leader()


def _mail(books: Ledger, thing: Thing) -> Procedure[None]:
    yield books.discard(thing, "Mailed")
    yield books.earn(-POSTAGE)
