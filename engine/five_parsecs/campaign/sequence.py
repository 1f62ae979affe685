"""Which step comes next (page 32)."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine.campaign.books import written_up
from engine.campaign.rules import Course
from engine.five_parsecs.campaign.ledger import Ledger, Step
from engine.five_parsecs.campaign.records import Encounter
from engine.five_parsecs.campaign.steps import closing, encounter, founding, rewards, travel, upkeep
from engine.five_parsecs.campaign.steps.equipment import equip
from engine.five_parsecs.campaign.steps.homecoming import come_home
from engine.five_parsecs.campaign.steps.injuries import injuries
from engine.five_parsecs.campaign.steps.jobs import jobs
from engine.five_parsecs.report import Report
from engine.play.asks import Procedure
from engine.play.game import Now


class Stage(NamedTuple):
    title: str
    run: Callable[[Ledger], Procedure[bool | None]]
    """False if it is to be run again."""


def _after_a_battle(step: Callable[[Ledger, Encounter, Report], Procedure[None]], books: Ledger) -> Procedure[None]:
    if books.encounter and books.report:
        yield from step(books, books.encounter, books.report)


STAGES: dict[Step, Stage] = {
    "founding": Stage("Crew", founding.found),
    "crew": Stage("Crew", founding.look_over),
    "new turn": Stage("Travel", travel.open_the_turn),
    "travel": Stage("Travel", travel.travel),
    "upkeep": Stage("Upkeep", upkeep.upkeep),
    "sick bay": Stage("Jobs", upkeep.sick_bay),
    "jobs": Stage("Jobs", jobs),
    "equipment": Stage("Equipment", equip),
    "rumors": Stage("Rumors", encounter.resolve_rumors),
    "encounter": Stage("Battle", encounter.find_a_battle),
    "battle": Stage("Battle", encounter.fight),
    "homecoming": Stage("Battle", partial(_after_a_battle, come_home)),
    "enemies": Stage("Enemies", partial(_after_a_battle, rewards.enemy_status)),
    "pay": Stage("Pay", partial(_after_a_battle, rewards.get_paid)),
    "loot": Stage("Loot", partial(_after_a_battle, rewards.find_loot)),
    "injuries": Stage("Injuries", partial(_after_a_battle, injuries)),
    "experience": Stage("Experience", partial(_after_a_battle, rewards.gain_experience)),
    "shopping": Stage("Shopping", closing.shop),
    "campaign event": Stage("Campaign event", closing.campaign_event),
    "character event": Stage("Character event", closing.character_event),
}
SETTING_OUT: tuple[Step, ...] = "founding", "crew"
COURSE = Course({step: stage.title for step, stage in STAGES.items()}, SETTING_OUT, around_a_battle=("battle",))
FOLLOWING: dict[Step, Step] = dict(zip(STAGES, (*list(STAGES)[1:], "new turn"), strict=True))


def next_step(now: Now) -> Procedure[None]:
    return written_up(Ledger, _step, now)


def _step(books: Ledger) -> Procedure[None]:
    if not books.crew and books.step not in SETTING_OUT:
        yield from closing.the_end(books)
        return
    step, books.ended = books.step, None
    yield from books.find_a_leader()
    if (yield from STAGES[step].run(books)) is not False:
        books.step = FOLLOWING[step]
