"""The forms for the next battle, and for the result of one that was played without Tablesight."""

from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import BeforeValidator

from engine.campaign.editing import PendingEdit
from engine.play.forms import FormContext, form_field
from engine.play.wording import counted
from engine.table.records import Frozen, InputError
from engine.tactics.armies.kinds import TEMPLATES
from engine.tactics.armies.library import Library
from engine.tactics.campaign import battles
from engine.tactics.campaign.records import Briefing, Report, Result
from engine.tactics.campaign.war import MAX_UNITS, War
from engine.tactics.progress import Muster
from engine.tactics.support.calling import OPTIONS
from engine.tactics.tablet.scenario_forms import Opposition, force_named, opposition_labels, scenarios_on

WINNERS: dict[str, Result] = {"you": "player", "the enemy": "enemy", "nobody": "draw"}


class BriefingForm(Opposition):
    benched: tuple[str, ...] = form_field(
        (), "Units that sit it out", "A weakened unit recovers by sitting out.", group="You", max_length=MAX_UNITS
    )
    extras: tuple[str, ...] = form_field(
        (),
        "Units from outside the roster",
        "They fight beside your roster, but earn and lose nothing.",
        group="You",
        repeats=True,
        max_length=20,
    )
    support: tuple[str, ...] = form_field(
        (), "Battle Support to use", f"Each is called on {battles.PICKED_BEFOREHAND}+.", group="You", max_length=18
    )


def _none_if_blank(typed: object) -> object:
    return None if isinstance(typed, str) and not typed.strip() else typed


class ResultForm(Frozen):
    result: Literal["you", "the enemy", "nobody"] = form_field("you", "Who won")
    victory_points: Annotated[int | None, BeforeValidator(_none_if_blank)] = form_field(
        None,
        "Your victory points",
        "Each earns 1 CP. If you leave it empty, a win earns 3, a draw 2 and a defeat 1.",
        ge=0,
        le=99,
    )
    destroyed: tuple[str, ...] = form_field((), "Your units that were destroyed", max_length=MAX_UNITS)


def briefing_form(war: War, context: FormContext) -> PendingEdit[BriefingForm]:
    battles.require_a_battle(war)
    briefing, library, held = war.briefing, Library.on(context), war.advantages.get("Battle Support", 0)
    fit, scenarios = {each.name: each.id for each in war.living if each.is_fit}, scenarios_on(context)
    choices: dict[str, Collection[str]] = {
        **opposition_labels(context),
        "benched": fit,
        "extras": (*library.units, *TEMPLATES.names),
        "support": OPTIONS,
    }
    asked_for = {"scenario": briefing.scenario.title} | briefing.opposition | {"enemy_species": war.enemy_species}
    old = BriefingForm(
        **{field: each for field, each in asked_for.items() if field not in choices or each in choices[field]},
        benched=tuple(name for name, each in fit.items() if each in briefing.benched),
        extras=tuple(each.design.label for each in briefing.extras if each.design.label in choices["extras"]),
        support=battles.support_of(war),
    )

    def save(new: BriefingForm) -> str:
        if len(set(new.support)) > held:
            raise InputError(f"you have Battle Support for {counted(held, 'option')}")
        war.enemy_species = new.enemy_species
        war.briefing = Briefing(
            scenario=new.as_played(scenarios[new.scenario]),
            opposition=new.model_dump(include={*Opposition.model_fields}),
            theirs=force_named(context, new.theirs, new.enemy_species),
            benched=tuple(fit[name] for name in new.benched),
            extras=tuple(library.enlisted(name, war.species) for name in new.extras),
            support=tuple(dict.fromkeys(new.support)),
        )
        if not (units := battles.fielded(war)):
            raise InputError("that leaves you no unit to field")
        Muster(yours=tuple(units), theirs=war.briefing.theirs, scenario=war.briefing.scenario).check_limits()
        return "The battle has been changed."

    first = "scenario", "mission", "secondary"
    return PendingEdit("The battle", old, save, choices, hidden=[] if held else ["support"], first=first)


def result_form(war: War, context: FormContext) -> PendingEdit[ResultForm]:
    battles.require_a_battle(war)
    took_part = {war.units[each].name: each for each in battles.roster_ids(battles.fielded(war))}

    def save(new: ResultForm) -> str:
        war.advantages = battles.advantages_left(war)
        war.report = Report(
            result=WINNERS[new.result],
            victory_points=new.victory_points,
            fielded=tuple(took_part.values()),
            destroyed=tuple(took_part[name] for name in new.destroyed),
        )
        return battles.summary(war, war.report)

    hidden = [] if took_part else ["destroyed"]
    return PendingEdit("The result", ResultForm(), save, {"destroyed": took_part}, hidden=hidden)
