"""The menu, and the forms for story points, tests, hazards and the ground that vehicles can cross."""

from collections.abc import Iterator

from engine.play.catalogue import one_of
from engine.play.facts import Set, advance
from engine.play.forms import Desk, Filing, Form, Link, Paperwork, Values, asked, controls_of
from engine.play.marks import Frozen
from engine.play.objectives import OBJECTIVE
from engine.play.settings import options_form
from engine.squads.forms import unit_links
from engine.table.records import InputError
from engine.tactics.battlefield import Battlefield
from engine.tactics.options import Options
from engine.tactics.progress import Progress
from engine.tactics.tablet.unit_forms import ADD_UNIT, EDIT_FIGURE, EDIT_UNIT, FORCES_FORM
from engine.tactics.turns.tests import Danger, Hazard, Score, Task, Test


def links(desk: Desk) -> Iterator[Link]:
    field, progress = Battlefield.on(desk.state.table), Progress.of(desk.state)
    forms = {
        "options": "Options",
        "forces": "Pick the forces" * (not progress.round),
        "add-unit": "Add a unit",
        "story": f"Story points: {progress.story_points}",
        "test": "Take a test" * bool(field.troopers),
        "hazard": "A hazard" * bool(field.troopers),
        "going": "Where vehicles can go" * bool(field.table.terrain),
    }
    yield from (Link(form=form, label=label, group="This battle") for form, label in forms.items() if label)
    yield from unit_links(field)


class Story(Frozen):
    story_points: int = asked(0, "Story points", "Take one off for anything that the story calls for.", ge=0, le=99)
    stops_at_dice: bool = asked(
        False,
        "Stop at each roll, until I spend one",
        "For a roll that has just been made, undo first: it comes out the same.",
    )


def _story_form(desk: Desk) -> Form:
    story = Story.model_validate(Progress.of(desk.state).model_dump(include=set(Story.model_fields)))
    return Form(title="Story points", button="Save", controls=controls_of(story))


def _file_story(desk: Desk, values: Values) -> Filing:
    story = Story.model_validate(Progress.of(desk.state).model_dump(include=set(Story.model_fields)) | dict(values))
    return Filing(facts=(advance(f"Story points: {story.story_points}.", **story.model_dump()),))


class Trying(Frozen):
    figure: str = asked("", "Who")
    score: Score = asked("savvy", "Adding")
    number: int = asked(5, "Target number", "4 is routine, and 7 difficult.", ge=1, le=12)
    task: Task = asked("other", "Kind of task", "Some species and specialists are better at some.")
    is_extended: bool = asked(False, "Extended", "It takes two successes, or one natural 6.")


class Peril(Frozen):
    unit: str = asked("", "Unit")
    danger: Danger = asked("gas", "Hazard", "Harm is one hit on each figure. A jammed unit cannot spot for others.")
    damage: int = asked(0, "Damage", ge=0, le=12)


def _figures(desk: Desk) -> dict[str, str]:
    return {each.label: each.id for each in desk.state.table.figures}


def _units(desk: Desk) -> dict[str, str]:
    return {each.label: each.id for each in Battlefield.on(desk.state.table).units()}


def _called_for(desk: Desk, event: Test | Hazard) -> Filing:
    if Progress.of(desk.state).is_committed:
        raise InputError("finish this unit's action first")
    return Filing(facts=(advance(pending=event.model_dump()),), interrupts=True)


def _test_form(desk: Desk) -> Form:
    names = _figures(desk)
    return Form(
        title="A test", button="Roll", controls=controls_of(Trying(figure=next(iter(names), "")), {"figure": names})
    )


def _file_test(desk: Desk, values: Values) -> Filing:
    wanted, names = Trying.model_validate(values), _figures(desk)
    return _called_for(desk, Test(**wanted.model_dump() | {"figure": names[one_of("figure", names, wanted.figure)]}))


def _hazard_form(desk: Desk) -> Form:
    names = _units(desk)
    return Form(
        title="A hazard", button="Resolve", controls=controls_of(Peril(unit=next(iter(names), "")), {"unit": names})
    )


def _file_hazard(desk: Desk, values: Values) -> Filing:
    wanted, names = Peril.model_validate(values), _units(desk)
    return _called_for(desk, Hazard(**wanted.model_dump() | {"unit": names[one_of("unit", names, wanted.unit)]}))


class Going(Frozen):
    open: tuple[str, ...] = asked((), "Open to every vehicle", "The rest go by their kind and height.", max_length=300)
    closed: tuple[str, ...] = asked((), "Closed to all but drifters", max_length=300)


def _going_form(desk: Desk) -> Form:
    terrain = desk.state.table.terrain
    is_open, is_closed = (
        tuple(each.id for each in terrain if each.extras.get("vehicles") is flag) for flag in (True, False)
    )
    names = [each.id for each in terrain]
    return Form(
        title="Where vehicles can go",
        button="Save",
        controls=controls_of(Going(open=is_open, closed=is_closed), {"open": names, "closed": names}),
    )


def _file_going(desk: Desk, values: Values) -> Filing:
    going, terrain = Going.model_validate(values), desk.state.table.terrain
    names = [each.id for each in terrain]
    flags = {
        one_of("terrain", names, name): flag
        for listed, flag in ((going.open, True), (going.closed, False))
        for name in listed
    }
    pieces = (each.model_copy(update={"vehicles": flags.get(each.id)}) for each in terrain)
    return Filing(facts=(Set.terrain(pieces, "The going for vehicles is changed."),))


FORMS: dict[str, Paperwork] = {
    "options": options_form(Options, restarts=("opponent",)),
    "forces": FORCES_FORM,
    "add-unit": ADD_UNIT,
    "figure": EDIT_FIGURE,
    "unit": EDIT_UNIT,
    "objective": OBJECTIVE,
    "story": Paperwork(_story_form, _file_story),
    "test": Paperwork(_test_form, _file_test),
    "hazard": Paperwork(_hazard_form, _file_hazard),
    "going": Paperwork(_going_form, _file_going),
}
