"""Making a crew (pages 23 to 31, and 53)."""

from typing import Annotated, Literal

from pydantic import Field

from engine.campaign.asking import junction
from engine.campaign.rules import FOUNDING
from engine.five_parsecs.campaign.deeds import aboard_ship
from engine.five_parsecs.campaign.effects import occasion
from engine.five_parsecs.campaign.joining import Terms, join
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.occasion import at_random, somebody
from engine.five_parsecs.campaign.steps.equipment import handing_over, share_out
from engine.five_parsecs.campaign.tables import PLAIN
from engine.five_parsecs.figures.items import SPECIES
from engine.play.asks import Option, Procedure
from engine.play.facts import Note
from engine.play.forms import form_field
from engine.play.marks import Frozen
from engine.table.records import Name

ROLLED = "rolled for"
SIZES = {"five, rolled for": 5, "six, rolled for": 6}
FINE_WEAPONS = 3
STARTING_KIT = "low-tech", "low-tech", "low-tech", "gear", "gadget"


class Plan(Frozen):
    name: Name = form_field("My crew", "Name")
    crew: Literal["five, rolled for", "six, rolled for", "typed in from paper"] = form_field(
        "five, rolled for", "The crew"
    )
    odd_balls: tuple[str, ...] = form_field(
        (), "Odd-ball characters", "The book suggests no more than two.", max_length=5
    )
    hi_tech: int = form_field(1, "Hi-Tech weapons", "Of the first three. The rest are Military.", ge=0, le=FINE_WEAPONS)
    miniatures: Annotated[tuple[tuple[str, str], ...], Field(max_length=6)] = ()
    """The id and name of each that a character is to take."""


def found(books: Ledger) -> Procedure[bool]:
    if books.plan is None:
        start = Option(key="found", label="Make a crew", rank="main", form=FOUNDING)
        yield from junction("founding", "There is no crew yet.", [start], ())
        return False
    plan, books.plan = Plan.model_validate(books.plan), None
    if plan.crew in SIZES:
        yield from _roll_the_crew(books, plan)
    return True


def look_over(books: Ledger) -> Procedure[bool]:
    ways = [
        Option(key="add", label="Add a character", form="character", rank="plain" if books.crew else "main"),
        Option(key="item", label="Add an item", form="item"),
        Option(key="books", label="Credits, Rumors and the turn", form="books"),
    ]
    if books.crew:
        ways.insert(0, Option(key="begin", label="Begin the campaign", rank="main"))
    prompt = "Here is your crew." if books.crew else "Type in your crew."
    hint = "Tap a character to name them and pick their miniature. Tap an item to hand it to someone else."
    if (yield from aboard_ship(books, prompt, ways, handing_over(books), hint=hint if books.crew else "")) is None:
        return False
    # The turn that was typed in is the one to be played.
    books.turn = max(books.turn - 1, 0)
    return True


def _roll_the_crew(books: Ledger, plan: Plan) -> Procedure[None]:
    size, species = SIZES[plan.crew], [each for each in plan.odd_balls if each != ROLLED]
    for _ in range(plan.odd_balls.count(ROLLED)):
        species.append(
            (yield from at_random([each for each in SPECIES.names[1:] if each not in species], "Which odd-ball"))
        )
    for number, kind in enumerate(["human"] * (size - len(species)) + species):
        miniature, name = plan.miniatures[number] if number < len(plan.miniatures) else (None, "")
        character = yield from join(occasion(books), Terms(species=kind), name)
        character.miniature = miniature
        yield from occasion(books).apply({"credits": ("1D6",) * int(books.effect(character, "starts_rich"))})
    fine = ("hi-tech",) * plan.hi_tech + ("military",) * (FINE_WEAPONS - plan.hi_tech)
    yield from occasion(books).apply({"find": (*fine, *STARTING_KIT), "credits": size})
    flavour = []
    for kind in ("ship", "meeting", "reputation"):
        flavour.append((yield from PLAIN[kind].roll()).name)
    books.ship, books.meeting, books.reputation = flavour
    yield Note(text=f"They fly {books.ship}, met through {books.meeting}, and are known as {books.reputation}.")
    favourite = yield from somebody("Who is your favourite, and has a personal item?", books.crew or [books.captain])
    yield from occasion(books)._replace(bearer=favourite).apply({"find": "personal"})
    yield from share_out(books)
