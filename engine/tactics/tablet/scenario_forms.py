"""The scenario editor, and the form that picks a scenario and its forces."""

from collections import Counter
from functools import partial
from textwrap import shorten
from typing import Literal

from engine.play.forms import Form, FormContext, FormHandler, FormResult, Values, controls_of, form_field
from engine.play.sides import SIDES
from engine.squads.forms import check_in_library, entry_form
from engine.squads.wording import quantity
from engine.table.records import Frozen, InputError
from engine.tactics.armies.kinds import SPECIES
from engine.tactics.armies.library import Library
from engine.tactics.muster.setting_up import ARRIVING, BY_COUNT, BY_POINTS, ON_THE_TABLE
from engine.tactics.progress import Force, Muster, Progress
from engine.tactics.scenarios.goals import GOAL_RULES
from engine.tactics.scenarios.scenario import KINDS, Kind, Mission, Scenario, Unchosen
from engine.tactics.support.calling import OPTIONS
from engine.tactics.tablet.builder import delete_from, saving
from engine.tactics.tablet.labels import Labels, as_they_are, labelled, unlabelled

FOR_ONE_KIND: dict[str, Kind] = {"mission": "Battle", "more_sites": "Evolving Objective"}
LABELS: Labels = dict.fromkeys(("goals", "enemy_goals"), as_they_are(GOAL_RULES))
LABELS |= dict.fromkeys(("support", "enemy_support"), as_they_are(OPTIONS))
THE_SCENARIOS = "as the scenario has it"


def scenarios_on(context: FormContext) -> dict[str, Scenario]:
    """Return the book's scenarios and then the player's own, by name."""
    return {kind: Scenario(kind=kind) for kind in KINDS[:-1]} | Library.on(context).scenarios


def _scenario(context: FormContext, values: Values) -> Scenario:
    check_in_library(own := Library.on(context).scenarios, context)
    return Scenario.model_validate(own.get(context.subject or "", Scenario()).model_dump() | unlabelled(values, LABELS))


def _scenario_form(context: FormContext, values: Values | None = None) -> Form:
    scenario = _scenario(context, values or {})
    controls = (each for each in controls_of(scenario) if FOR_ONE_KIND.get(each.field, scenario.kind) == scenario.kind)
    return entry_form(context, "A scenario", labelled(controls, LABELS))


def _submit_scenario(context: FormContext, values: Values) -> FormResult:
    scenario = _scenario(context, values)
    scenario = scenario.model_copy(update={"name": scenario.name.strip()})
    if scenario.kind == "Objectives of my own" and not (scenario.goals or scenario.secondary):
        raise InputError("give it an objective")
    return saving(Library.on(context).replacing("scenarios", context.subject, scenario.name, scenario))


class Opposition(Frozen):
    """The form fields for a battle's enemy and scenario."""

    theirs: str = form_field(BY_COUNT, "The enemy's force", group="The enemy")
    enemy_species: str = form_field(
        "Human", "Species", "For a force that is rolled for or ready-made.", group="The enemy"
    )
    scenario: str = form_field("Battle", "Scenario", group="The battle")
    mission: Literal["as the scenario has it", Unchosen, Mission] = form_field(
        THE_SCENARIOS, "The objective", "Only for the Battle scenario.", group="The battle"
    )
    secondary: bool = form_field(False, "Add a secondary objective", group="The battle")

    def as_played(self, scenario: Scenario) -> Scenario:
        mission = scenario.mission if self.mission == THE_SCENARIOS else self.mission
        return scenario.model_copy(update={"mission": mission, "secondary": scenario.secondary or self.secondary})


class Yours(Frozen):
    yours: str = form_field("Rifle platoon", "Your force", group="You")
    species: str = form_field("Human", "Species", "Only for a ready-made force.", group="You")


class Forces(Opposition, Yours):
    pass


def force_named(context: FormContext, name: str, species: str) -> Force:
    """Return the force of that name. A ready-made one is of the given species."""
    library = Library.on(context)
    if not (army := library.forces.get(name)):
        return name
    return tuple(library.muster(army if name in library.armies else army.model_copy(update={"species": species})))


def described_forces(context: FormContext) -> dict[str, str]:
    """Label each force with its points and its units. A ready-made one is priced as Humans."""
    library, labels = Library.on(context), {}
    for name, army in library.forces.items():
        units = list(library.muster(army))
        contents = ", ".join(quantity(count, unit) for unit, count in Counter(each.label for each in units).items())
        labels[name] = f"{name} ({sum(each.points for each in units)} points: {shorten(contents, 120)})"
    return labels


def opposition_labels(context: FormContext) -> Labels:
    return {
        "theirs": as_they_are([BY_COUNT, BY_POINTS, *ARRIVING]) | described_forces(context),
        "enemy_species": as_they_are(SPECIES.names),
        "scenario": as_they_are(scenarios_on(context)),
    }


def _labels(context: FormContext) -> Labels:
    labels = opposition_labels(context) | {"yours": described_forces(context), "species": as_they_are(SPECIES.names)}
    for field, side in zip(("yours", "theirs"), SIDES, strict=True):
        if any(each.side == side for each in context.state.table.figures):
            labels[field][ON_THE_TABLE] = ON_THE_TABLE
    return labels


def _forces_form(context: FormContext) -> Form:
    """Build the form for the forces, which starts with the army that was built last."""
    blank = Forces(yours=next(reversed(Library.on(context).armies), Forces().yours))
    return Form(title="The forces", button="Deploy", controls=labelled(controls_of(blank), _labels(context)))


def _submit_forces(context: FormContext, values: Values) -> FormResult:
    if Progress.of(context.state).round:
        raise InputError("this battle has begun; start a new one first")
    wanted = Forces.model_validate(unlabelled(values, _labels(context)))
    muster = Muster(
        yours=force_named(context, wanted.yours, wanted.species),
        theirs=force_named(context, wanted.theirs, wanted.enemy_species),
        enemy_species=wanted.enemy_species,
        scenario=wanted.as_played(scenarios_on(context)[wanted.scenario]),
        miniatures=context.crew,
    )
    return FormResult(facts=(muster.begun,), interrupts=True)


SCENARIO_FORMS = {
    "scenarios": FormHandler(_scenario_form, _submit_scenario, partial(delete_from, "scenarios"), _scenario_form),
    "forces": FormHandler(_forces_form, _submit_forces),
}
