"""The form for an objective marker, which is the same in every game."""

from itertools import count

from engine.play.facts import Set
from engine.play.forms import Desk, Filing, Form, Paperwork, Values, asked, controls_of
from engine.play.marks import Frozen
from engine.table.pieces import MOST_OBJECTIVES, Objective
from engine.table.records import InputError, Name


class Marker(Frozen):
    name: Name = asked("Objective", "Name", "A new one appears in the middle of the table. Drag it to its place.")


def _subject(desk: Desk) -> Objective | None:
    return next((each for each in desk.state.table.objectives if each.id == desk.subject), None)


def _form(desk: Desk) -> Form:
    old = _subject(desk)
    controls = controls_of(Marker(name=old.label) if old else Marker())
    return Form(title="An objective", button="Save" if old else "Add", controls=controls, can_delete=bool(old))


def _file(desk: Desk, values: Values) -> Filing:
    name, table = Marker.model_validate(values).name, desk.state.table
    if old := _subject(desk):
        return Filing(
            facts=(Set.objective(table, old.model_copy(update={"name": name}), f"{old.label} is now {name}."),)
        )
    if len(table.objectives) >= MOST_OBJECTIVES:
        raise InputError(f"a table holds at most {MOST_OBJECTIVES} objectives")
    taken = {each.id for each in table.objectives}
    number = next(number for number in count(1) if f"objective-{number}" not in taken)
    at = table.size[0] / 2 + (number - 1) % 3 * 2, table.size[1] / 2
    return Filing(
        facts=(Set.objective(table, Objective(id=f"objective-{number}", name=name, at=at), f"{name} is placed."),)
    )


def _delete(desk: Desk) -> Filing:
    kept = [each for each in desk.state.table.objectives if each.id != desk.subject]
    return Filing(facts=(Set.objectives(kept, "An objective is taken away."),))


OBJECTIVE = Paperwork(_form, _file, _delete)
