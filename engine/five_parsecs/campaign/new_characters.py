"""Rolls up new characters and applies their background, motivation and class (pages 23 to 27, 34 and 53)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.campaign.names import DROIDS, PEOPLE
from engine.five_parsecs.campaign.effect_context import EffectContext
from engine.five_parsecs.campaign.records import UNKNOWN, Character
from engine.five_parsecs.muster.characters import Origin, roll_origins
from engine.play.asks import Procedure
from engine.play.facts import Note


class JoiningRules(NamedTuple):
    """Says which results of the character tables apply to one kind of new character."""

    scores: bool = True
    """Whether ability bonuses and XP apply."""
    finds: bool = True
    credits: bool = True
    past: bool = True
    """Whether Patrons, Enemies and Quest Clues apply."""
    species: str = "human"
    weapon: str | None = None


ORIGIN_FIELDS = "background", "motivation", "calling"
JOINING_RULES = {
    "founder": JoiningRules(),
    "friend": JoiningRules(),
    "recruit": JoiningRules(credits=False, weapon="hand gun"),
    "captive": JoiningRules(finds=False, credits=False, past=False),
    "admirer": JoiningRules(scores=False, finds=False, credits=False, past=False),
    "droid": JoiningRules(finds=False, credits=False, past=False, species="droid"),
}


def join(context: EffectContext, rules: JoiningRules, name: str = "") -> Procedure[Character]:
    """Roll up a character and add them to the crew. Without a name, one is made up for them."""
    campaign = context.campaign
    origins = yield from roll_origins()
    name = name or campaign.new_name(DROIDS if rules.species == "droid" else PEOPLE, [each.name for each in origins])
    name = name or ("droid" if rules.species == "droid" else origins[-1].called or origins[-1].name).capitalize()
    story = dict(zip(ORIGIN_FIELDS, (each.name for each in origins), strict=True))
    character = campaign.enrol(Character.model_validate(story | {"name": name, "species": rules.species}))
    for ability, amount in (each for origin in origins for each in origin.raises.items()):
        if rules.scores and campaign.can_raise(character, ability):
            setattr(character, ability, getattr(character, ability) + amount)
    if rules.weapon:
        campaign.add(rules.weapon, character)
    yield Note(text=f"{character.name} joins the crew ({describe_origins(character)}).")
    yield from apply_origins(context, character, origins, rules)
    return character


def apply_origins(
    context: EffectContext, character: Character, origins: Sequence[Origin], rules: JoiningRules
) -> Procedure[None]:
    """Give a new character the items, Credits, XP and contacts of their origins, as far as the rules allow."""
    own, counts = replace(context, who=character, recipient=character), {"credits": rules.credits, "xp": rules.scores}
    for origin in origins:
        wanted = {key: each for key, each in origin.brings.items() if counts.get(key, rules.past)}
        yield from own.apply(wanted | ({"find": origin.finds} if origin.finds and rules.finds else {}))


def describe_origins(character: Character) -> str:
    kind = ", ".join(part for part in (character.species, character.calling) if part not in ("human", UNKNOWN))
    parts = {"background": character.background, "motivation": character.motivation}
    known = [f"{what}: {part}" for what, part in parts.items() if part != UNKNOWN]
    return "; ".join([kind, *known] if kind else known)
