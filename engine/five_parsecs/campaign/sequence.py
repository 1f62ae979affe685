"""Runs the steps of a campaign turn in order (page 32)."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine.campaign.rules import StepList
from engine.campaign.state import logging_changes
from engine.five_parsecs.campaign.records import Encounter
from engine.five_parsecs.campaign.state import CrewCampaign, Step
from engine.five_parsecs.campaign.steps import crew_creation, encounter, end_of_turn, rewards, travel, upkeep
from engine.five_parsecs.campaign.steps.after_battle import record_battle
from engine.five_parsecs.campaign.steps.equipment import equip
from engine.five_parsecs.campaign.steps.injuries import injuries
from engine.five_parsecs.campaign.steps.jobs import jobs
from engine.five_parsecs.report import Report
from engine.play.asks import Procedure
from engine.play.game import Now


class Stage(NamedTuple):
    title: str
    run: Callable[[CrewCampaign], Procedure[bool | None]]
    """The step's procedure, which returns False if it is to be run again."""


def _after_a_battle(
    step: Callable[[CrewCampaign, Encounter, Report], Procedure[None]], campaign: CrewCampaign
) -> Procedure[None]:
    """Run a step that is skipped in a turn with no battle."""
    if campaign.encounter and campaign.report:
        yield from step(campaign, campaign.encounter, campaign.report)


STAGES: dict[Step, Stage] = {
    "founding": Stage("Crew", crew_creation.create_crew),
    "crew": Stage("Crew", crew_creation.review_crew),
    "new turn": Stage("Travel", travel.start_turn),
    "travel": Stage("Travel", travel.travel),
    "upkeep": Stage("Upkeep", upkeep.upkeep),
    "sick bay": Stage("Jobs", upkeep.sick_bay),
    "jobs": Stage("Jobs", jobs),
    "equipment": Stage("Equipment", equip),
    "rumors": Stage("Rumors", encounter.resolve_rumors),
    "encounter": Stage("Battle", encounter.find_a_battle),
    "battle": Stage("Battle", encounter.fight),
    "homecoming": Stage("Battle", partial(_after_a_battle, record_battle)),
    "enemies": Stage("Enemies", partial(_after_a_battle, rewards.enemy_status)),
    "pay": Stage("Pay", partial(_after_a_battle, rewards.get_paid)),
    "loot": Stage("Loot", partial(_after_a_battle, rewards.find_loot)),
    "injuries": Stage("Injuries", partial(_after_a_battle, injuries)),
    "experience": Stage("Experience", partial(_after_a_battle, rewards.gain_experience)),
    "shopping": Stage("Shopping", end_of_turn.shop),
    "campaign event": Stage("Campaign event", end_of_turn.campaign_event),
    "character event": Stage("Character event", end_of_turn.character_event),
}
SETUP_STEPS: tuple[Step, ...] = "founding", "crew"
STEP_LIST = StepList({step: stage.title for step, stage in STAGES.items()}, SETUP_STEPS, battle_steps=("battle",))
NEXT_STEP: dict[Step, Step] = dict(zip(STAGES, (*list(STAGES)[1:], "new turn"), strict=True))


def next_step(now: Now) -> Procedure[None]:
    return logging_changes(CrewCampaign, _step, now)


def _step(campaign: CrewCampaign) -> Procedure[None]:
    if not campaign.crew and campaign.step not in SETUP_STEPS:
        yield from end_of_turn.end_campaign(campaign)
        return
    step, campaign.ended = campaign.step, None
    yield from campaign.replace_lost_leader()
    if (yield from STAGES[step].run(campaign)) is not False:
        campaign.step = NEXT_STEP[step]
