"""The menu, and the forms for story points and the ground that vehicles can cross."""

from collections.abc import Iterator

from engine.play.catalogue import one_of
from engine.play.facts import Set
from engine.play.forms import Form, FormContext, FormHandler, FormResult, Link, Values, controls_of, form_field
from engine.play.objectives import OBJECTIVE
from engine.play.ruleset import Offer
from engine.play.settings import options_form
from engine.play.state import State
from engine.squads.forms import unit_links
from engine.table.records import Frozen
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.concealment import is_hidden_by_the_ai
from engine.tactics.options import Options
from engine.tactics.progress import Progress
from engine.tactics.tablet.builder import BUILDER, builder_links
from engine.tactics.tablet.call_forms import CALL_FORMS, call_links
from engine.tactics.tablet.scenario_forms import SCENARIO_FORMS
from engine.tactics.tablet.unit_forms import ADD_UNIT, EDIT_FIGURE, EDIT_UNIT
from engine.tactics.terrain_fields import VehicleAccess


def links(context: FormContext) -> Iterator[Link]:
    field, progress = Battlefield.on(context.state.table), Progress.of(context.state)
    forms = {
        "options": "Options",
        "forces": "" if progress.round else "Pick the forces",
        "add-unit": "Add a unit",
        "story": f"Story points: {progress.story_points}",
        "going": "Where vehicles can go" if field.table.terrain else "",
    }
    yield from (Link(form=form, label=label, group="This battle") for form, label in forms.items() if label)
    calls = list(call_links(context.state))
    yield from (each for each in calls if each.group == "This battle")
    if not progress.round:
        yield from builder_links(context)
    for link in unit_links(field):
        if not (link.form == "unit" and is_hidden_by_the_ai(field, link.subject)):
            yield link
    yield from (each for each in calls if each.group != "This battle")
    if progress.round:
        yield from builder_links(context)


def offers(state: State) -> Iterator[Offer]:
    progress = Progress.of(state)
    left = progress.advantages.get("Battle Luck")
    if left and progress.round and not (progress.is_trying_luck or progress.result):
        armed = Progress.set("Battle Luck is ready for the next attack.", is_trying_luck=True)
        yield Offer(key="luck", label=f"Use Battle Luck on the next attack ({left})", facts=(armed,))


class Story(Frozen):
    story_points: int = form_field(
        0, "Story points", "Take one off for anything that the story calls for.", ge=0, le=99
    )
    stops_at_dice: bool = form_field(
        False,
        "Stop at each roll, until I spend one",
        "For a roll that has just been made, undo first: it comes out the same.",
    )


def _story_form(context: FormContext) -> Form:
    story = Story.model_validate(Progress.of(context.state).model_dump(include=set(Story.model_fields)))
    return Form(title="Story points", button="Save", controls=controls_of(story))


def _submit_story(context: FormContext, values: Values) -> FormResult:
    story = Story.model_validate(Progress.of(context.state).model_dump(include=set(Story.model_fields)) | dict(values))
    return FormResult(facts=(Progress.set(f"Story points: {story.story_points}.", **story.model_dump()),))


class AccessFields(Frozen):
    open: tuple[str, ...] = form_field(
        (), "Open to every vehicle", "The rest go by their kind and height.", max_length=300
    )
    closed: tuple[str, ...] = form_field((), "Closed to all but drifters", max_length=300)


def _access_form(context: FormContext) -> Form:
    terrain = context.state.table.terrain
    access = {each.id: VehicleAccess.of(each).vehicles for each in terrain}
    is_open, is_closed = (tuple(name for name in access if access[name] is flag) for flag in (True, False))
    controls = controls_of(AccessFields(open=is_open, closed=is_closed), {"open": access, "closed": access})
    return Form(title="Where vehicles can go", button="Save", controls=controls)


def _submit_access(context: FormContext, values: Values) -> FormResult:
    access, terrain = AccessFields.model_validate(values), context.state.table.terrain
    names = [each.id for each in terrain]
    flags = {one_of("terrain", names, name): True for name in access.open}
    flags |= {one_of("terrain", names, name): False for name in access.closed}
    pieces = (VehicleAccess(vehicles=flags.get(each.id)).on(each) for each in terrain)
    return FormResult(facts=(Set.terrain(pieces, "The going for vehicles is changed."),))


FORMS: dict[str, FormHandler] = {
    "options": options_form(Options, restarts=("opponent",)),
    "add-unit": ADD_UNIT,
    "figure": EDIT_FIGURE,
    "unit": EDIT_UNIT,
    "objective": OBJECTIVE,
    "story": FormHandler(_story_form, _submit_story),
    "going": FormHandler(_access_form, _submit_access),
    **{name: each._replace(is_secret=True) for name, each in (BUILDER | SCENARIO_FORMS).items()},
    **CALL_FORMS,
}
