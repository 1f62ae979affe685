"""Form choices whose labels differ from their stored values."""

from collections.abc import Iterable

from engine.play.catalogue import one_of
from engine.play.forms import HEADING_SEPARATOR, Control, Values

Labels = dict[str, dict[str, str]]
"""Maps each field to the label of each of its values."""


def as_they_are(names: Iterable[str]) -> dict[str, str]:
    """Label each name with itself."""
    return {name: name for name in names}


def labelled(controls: Iterable[Control], labels: Labels) -> tuple[Control, ...]:
    """Show controls with their labels.

    A control with no choices is left out, and a value that is no choice is dropped.
    """
    shown = []
    for control in controls:
        value, names = control.value, labels.get(control.field)
        if names and isinstance(value, list):
            value = [names[each] for each in value if isinstance(each, str) and each in names]
        elif names:
            value = names.get(str(value), next(iter(names.values())))
        if names != {}:
            choices = tuple(names.values()) if names else control.choices
            shown.append(control.model_copy(update={"value": value, "choices": choices}))
    return tuple(shown)


def unlabelled(values: Values, labels: Labels, *, is_lenient: bool = False) -> dict[str, object]:
    """Turn a form's labels back into values. A label matches whatever price it shows."""

    def key(field: str, picked: object) -> str:
        names = labels[field]
        keys = {label: name for name, label in names.items()}
        bare = str(picked).rpartition(HEADING_SEPARATOR)[2]
        unpriced = (each for each in (bare, bare.rpartition(" (")[0]) if each in names)
        found = keys.get(str(picked)) or next(unpriced, None)
        return found or ("" if is_lenient else one_of("choice", names, bare))

    plain = dict(values)
    for field in values.keys() & labels.keys():
        value = values[field]
        is_several = isinstance(value, list | tuple)
        plain[field] = [*filter(None, (key(field, each) for each in value))] if is_several else key(field, value)
    return {field: value for field, value in plain.items() if value != "" or field not in labels}
