"""Creates a crew (pages 23 to 31, and 53)."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from engine.campaign.asks import ask_with_side_actions
from engine.campaign.rules import FOUNDING
from engine.five_parsecs.campaign.effect_context import pick_at_random, pick_character
from engine.five_parsecs.campaign.effects import effect_context
from engine.five_parsecs.campaign.new_characters import JoiningRules, join
from engine.five_parsecs.campaign.ship_actions import ask_with_ship_actions
from engine.five_parsecs.campaign.state import FIRST_WORLD, CrewCampaign
from engine.five_parsecs.campaign.steps.equipment import equipment_actions, share_out
from engine.five_parsecs.campaign.tables import PLAIN_CHARTS
from engine.five_parsecs.figures.items import SPECIES
from engine.play.asks import Option, Procedure
from engine.play.facts import Note
from engine.play.forms import form_field
from engine.table.records import Frozen, Name

ROLLED = "rolled for"
SIZES = {"five, rolled for": 5, "six, rolled for": 6}
ADVANCED_WEAPONS = 3
STARTING_KIT = "low-tech", "low-tech", "low-tech", "gear", "gadget"


class CrewPlan(Frozen):
    name: Name = form_field("My crew", "Name")
    crew: Literal["five, rolled for", "six, rolled for", "typed in from paper"] = form_field(
        "five, rolled for", "The crew"
    )
    odd_balls: tuple[str, ...] = form_field(
        (), "Odd-ball characters", "The book suggests no more than two.", max_length=5
    )
    hi_tech: int = form_field(
        1,
        "Hi-Tech weapons",
        "The crew starts with three good weapons. Those that are not Hi-Tech are Military.",
        ge=0,
        le=ADVANCED_WEAPONS,
    )
    miniatures: Annotated[tuple[tuple[str, str], ...], Field(max_length=6)] = ()
    """The id and name of the miniature for each new character."""


def create_crew(campaign: CrewCampaign) -> Procedure[bool]:
    if campaign.plan is None:
        start = Option(key="found", label="Make a crew", rank="main", form=FOUNDING)
        yield from ask_with_side_actions("founding", "There is no crew yet.", [start])
        return False
    plan, campaign.plan = CrewPlan.model_validate(campaign.plan), None
    if plan.crew in SIZES:
        yield from _roll_the_crew(campaign, plan)
    if campaign.world == FIRST_WORLD:
        campaign.name_the_world()
    return True


def review_crew(campaign: CrewCampaign) -> Procedure[bool]:
    options = [
        Option(key="add", label="Add a character", form="character", rank="plain" if campaign.crew else "main"),
        Option(key="item", label="Add an item", form="item"),
        Option(key="books", label="Credits, Rumors and the turn", form="books"),
    ]
    if campaign.crew:
        options.insert(0, Option(key="begin", label="Begin the campaign", rank="main"))
    prompt = "Here is your crew." if campaign.crew else "Type in your crew."
    hint = "Tap a character to rename them and pick their miniature. Tap an item to hand it to someone else."
    actions = equipment_actions(campaign)
    if not (yield from ask_with_ship_actions(campaign, prompt, options, actions, hint=hint if campaign.crew else "")):
        return False
    # The turn that was typed in is the one to be played.
    campaign.turn = max(campaign.turn - 1, 0)
    return True


def _roll_the_crew(campaign: CrewCampaign, plan: CrewPlan) -> Procedure[None]:
    size, species = SIZES[plan.crew], [each for each in plan.odd_balls if each != ROLLED]
    for _ in range(plan.odd_balls.count(ROLLED)):
        unused = [each for each in SPECIES.names[1:] if each not in species]
        species.append((yield from pick_at_random(unused, "Which odd-ball")))
    for number, kind in enumerate(["human"] * (size - len(species)) + species):
        miniature, name = plan.miniatures[number] if number < len(plan.miniatures) else (None, "")
        character = yield from join(effect_context(campaign), JoiningRules(species=kind), name)
        character.miniature = miniature
        for _ in range(int(campaign.effect(character, "starts_rich"))):
            yield from effect_context(campaign).apply({"credits": "1D6"})
    advanced = ("hi-tech",) * plan.hi_tech + ("military",) * (ADVANCED_WEAPONS - plan.hi_tech)
    yield from effect_context(campaign).apply({"find": (*advanced, *STARTING_KIT), "credits": size})
    flavour = []
    for kind in ("ship", "meeting", "reputation"):
        flavour.append((yield from PLAIN_CHARTS[kind].roll()).name)
    campaign.ship, campaign.meeting, campaign.reputation = flavour
    yield Note(text="They fly {}, met through {}, and are known as {}.".format(*flavour))
    crew = campaign.crew or [campaign.acting_leader]
    favourite = yield from pick_character("Who is your favourite? They start with a personal item.", crew)
    yield from replace(effect_context(campaign), recipient=favourite).find("personal")
    yield from share_out(campaign)
