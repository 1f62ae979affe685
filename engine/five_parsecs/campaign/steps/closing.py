"""The end of a turn: shopping and events (page 38). And the end of a campaign."""

from functools import partial

from engine.campaign.asking import Deed, junction
from engine.five_parsecs.campaign.deeds import aboard_ship, stars
from engine.five_parsecs.campaign.effects import occasion
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.steps.transfers import departures, game_of, returns
from engine.five_parsecs.campaign.tables import Happening
from engine.play.asks import Option, Procedure
from engine.play.facts import Note
from engine.play.wording import counted

PRICE = 2
WARES = {"Buy a Low-Tech weapon": "low-tech", "Buy gear": "gear"}


def shop(books: Ledger) -> Procedure[bool]:
    def buy(table: str) -> Procedure[None]:
        books.diary.done += ("shopping",)
        yield from occasion(books).take(Happening(name="shopping", cost=PRICE, does={"find": table}))

    can_buy = books.credits >= PRICE and "shopping" not in books.diary.done
    wares = [
        Deed(None, label, partial(buy, table), counted(PRICE, "Credit"), "plain") for label, table in WARES.items()
    ]
    reply = yield from aboard_ship(
        books,
        "Do your shopping." if can_buy else "There is no more shopping this turn.",
        [Option(key="events", label="On to the events", rank="main")],
        (*(wares if can_buy else ()), *departures(books), *returns(books)),
        hint=f"One roll a turn. You have {counted(books.credits, 'Credit')}." if can_buy else "",
    )
    return reply is not None


def campaign_event(books: Ledger) -> Procedure[None]:
    return occasion(books).roll_on("campaign event")


def character_event(books: Ledger) -> Procedure[None]:
    return occasion(books).apply({"character_event": 1})


def the_end(books: Ledger) -> Procedure[None]:
    """It goes on if anybody joins."""
    if not books.ended:
        has_moved = any(map(game_of, books.characters.values()))
        books.rumors = 0
        books.ended = "what is left of the crew has gone to another game" if has_moved else "nobody is left"
        yield Note(text=f"The campaign ends: {books.ended}.")
    ways = [Option(key="add", label="Add a character", form="character", rank="more")]
    deeds = (*stars(books), *returns(books), *departures(books))
    yield from junction("ended", f"The campaign has ended: {books.ended}.", ways, deeds)
