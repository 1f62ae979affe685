"""New characters, with all that their pasts bring (pages 23 to 27, 34 and 53)."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.five_parsecs.campaign.occasion import Occasion
from engine.five_parsecs.campaign.records import UNKNOWN, Character
from engine.five_parsecs.muster.characters import Origin, roll_origins
from engine.play.asks import Procedure
from engine.play.facts import Note


class Terms(NamedTuple):
    """Which parts of the tables count."""

    scores: bool = True
    """And XP."""
    finds: bool = True
    credits: bool = True
    past: bool = True
    """Patrons, Enemies and Quest Clues."""
    species: str = "human"
    weapon: str | None = None


STORY = "background", "motivation", "calling"
TERMS = {
    "founder": Terms(),
    "friend": Terms(),
    "recruit": Terms(credits=False, weapon="hand gun"),
    "captive": Terms(finds=False, credits=False, past=False),
    "admirer": Terms(scores=False, finds=False, credits=False, past=False),
    "droid": Terms(finds=False, credits=False, past=False, species="droid"),
}


def join(at: Occasion, terms: Terms, name: str = "") -> Procedure[Character]:
    """Until the player names them, they go by their class."""
    books = at.books
    origins = yield from roll_origins()
    calling = origins[-1]
    name = name or ("droid" if terms.species == "droid" else calling.called or calling.name).capitalize()
    story = dict(zip(STORY, (each.name for each in origins), strict=True))
    character = books.enrol(Character.model_validate(story | {"name": name, "species": terms.species}))
    for ability, amount in (each for origin in origins for each in origin.raises.items()):
        if terms.scores and books.can_raise(character, ability):
            setattr(character, ability, getattr(character, ability) + amount)
    if terms.weapon:
        books.add(terms.weapon, character)
    yield Note(text=f"{character.name} joins the crew ({story_of(character)}).")
    yield from bring_the_past(at, character, origins, terms)
    return character


def bring_the_past(at: Occasion, character: Character, origins: Sequence[Origin], terms: Terms) -> Procedure[None]:
    own, counts = at._replace(who=character, bearer=character), {"credits": terms.credits, "xp": terms.scores}
    for origin in origins:
        wanted = {key: each for key, each in origin.brings.items() if counts.get(key, terms.past)}
        yield from own.apply(wanted | ({"find": origin.finds} if origin.finds and terms.finds else {}))


def story_of(character: Character) -> str:
    kind = ", ".join(part for part in (character.species, character.calling) if part not in ("human", UNKNOWN))
    parts = {"background": character.background, "motivation": character.motivation}
    known = [f"{what}: {part}" for what, part in parts.items() if part != UNKNOWN]
    return "; ".join([kind, *known] if kind else known)
