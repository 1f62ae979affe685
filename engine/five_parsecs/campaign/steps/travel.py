"""The turn's opening, and leaving for another world (page 32)."""

from engine.five_parsecs.campaign.deeds import aboard_ship
from engine.five_parsecs.campaign.effects import occasion
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Diary
from engine.five_parsecs.campaign.steps.transfers import changing_careers, returns, shake_off_enemies
from engine.play.asks import Option, Procedure
from engine.play.facts import Note
from engine.play.wording import counted, listed, that_hold

FARE, FUEL_SAVES = 5, 2


def open_the_turn(books: Ledger) -> Procedure[None]:
    yesterday, books.diary, books.encounter, books.report = books.diary, Diary(), None, None
    books.turn += 1
    yield Note(text=f"Turn {books.turn}, on {books.world}.")
    for character in books.crew:
        if character.away and f"{character.id} left" not in yesterday.done:
            character.away -= 1
            if not character.away:
                yield Note(text=f"{character.name} is back.")
                yield from occasion(books, character).apply({"xp": "1D6", "roll": "loot"})
    for thing in books.serving("income"):
        yield books.earn(1, f"from the {thing.name}")


def travel(books: Ledger) -> Procedure[bool]:
    fuel = books.serving("fuel")[: -(-FARE // FUEL_SAVES)]
    fare = max(FARE - FUEL_SAVES * len(fuel), 0)
    price = f"{counted(fare, 'Credit')}{' and your fuel' if fuel else ''}"
    ways = [Option(key="stay", label=f"Stay on {books.world}", rank="main")]
    if fare <= books.credits:
        ways.append(Option(key="travel", label="Travel to a new world", detail=price))
    left_behind = {
        f"If you travel, each Enemy follows on 5+: {listed([each.name for each in books.foes])}.": books.foes,
        "If you travel, your Patrons stay behind.": books.patrons,
        f"A journey costs {price}, which you do not have.": fare > books.credits,
    }
    reasons = that_hold(left_behind)
    deeds = *changing_careers(books), *returns(books)
    reply = yield from aboard_ship(books, "Do you stay or travel?", ways, deeds, reasons=reasons)
    if reply == "travel":
        yield from map(books.use_up, fuel)
        yield books.earn(-fare, "for the journey")
        yield from _arrive(books)
    return reply is not None


def _arrive(books: Ledger) -> Procedure[None]:
    books.worlds += 1
    books.world, books.patrons, books.is_hosted = f"World {books.worlds}", {}, False
    yield Note(text=f"You reach {books.world}.")
    yield from shake_off_enemies(books)
    for cargo in books.serving("cargo"):
        yield books.discard(cargo, "Sold")
        yield from occasion(books).apply({"credits": "1D6"})
