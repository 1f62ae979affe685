"""A form for each test, hazard or other rule that the player can call for."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from engine.play.forms import Form, FormContext, FormHandler, FormResult, Link, Values, controls_of
from engine.play.state import State
from engine.table.records import InputError
from engine.tactics.components.calls import SECRETS, Call
from engine.tactics.progress import PendingCall, Progress
from engine.tactics.tablet.labels import Labels, labelled, unlabelled
from engine.tactics.turns.calls import CALLS


def call_links(state: State) -> Iterator[Link]:
    for name, kind in CALLS.items():
        if all(kind.choices(state).values()):
            yield Link(form=name, label=kind.title, group=kind.group)


def _labels(kind: type[Call], context: FormContext) -> Labels:
    """Return the labels of a call's choices. Two things of one name are told apart by their ids."""
    labels = kind.choices(context.state)
    if not all(labels.values()):
        raise InputError("there is nothing for that to apply to")
    counts = {field: Counter(names.values()) for field, names in labels.items()}
    return {
        field: {key: key if counts[field][label] > 1 else label for key, label in names.items()}
        for field, names in labels.items()
    }


def _form(kind: type[Call], context: FormContext) -> Form:
    controls = labelled(controls_of(kind()), _labels(kind, context))
    aside = () if controls else ("There is nothing to set. The result goes into the log.",)
    return Form(title=kind.title, button=kind.button, controls=controls, tally=aside)


def _submit(name: str, context: FormContext, values: Values) -> FormResult:
    if Progress.of(context.state).is_committed:
        raise InputError("finish this unit's action first")
    shown = {each.field: each.value for each in _form(CALLS[name], context).controls}
    wanted = CALLS[name].model_validate(unlabelled(shown | dict(values), _labels(CALLS[name], context)))
    pending = PendingCall(call=name, **wanted.model_dump(mode="json"))
    return FormResult(facts=(Progress.set(pending=pending),), interrupts=True)


CALL_FORMS = {
    name: FormHandler(partial(_form, kind), partial(_submit, name), is_secret=kind.group == SECRETS)
    for name, kind in CALLS.items()
}
