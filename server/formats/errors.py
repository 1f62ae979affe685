"""Rewrites pydantic's validation errors for the person who wrote the file or filled in the form."""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from engine.play.forms import Control
from engine.table.records import suggestion


def explain(failure: ValidationError, data: Any) -> str:
    error = failure.errors()[0]
    where = place_in(error["loc"], data)
    return f"{where}: {_cause(error)}" if where else _cause(error)


def explain_briefly(failure: ValidationError, data: Any = None) -> str:
    """Explain an error by its field alone, for someone who filled in a page and never sees its JSON."""
    error = failure.errors()[0]
    field = next((step for step in reversed(error["loc"]) if isinstance(step, str)), "")
    label = field.replace("_mm", " in mm").replace("_", " ")
    return f"{label}: {_cause(error)}" if label else _cause(error)


def explain_form(failure: ValidationError, values: Any, controls: Iterable[Control]) -> str:
    field, colon, cause = explain(failure, values).partition(":")
    labels = {control.field: control.label for control in controls}
    return f"{labels.get(field, field)}{colon}{cause}"


def place_in(location: tuple[int | str, ...], data: Any) -> str:
    """Describe a place in a file, naming pieces by their ids: figure 'vex', at."""
    words: list[str] = [] if location and isinstance(location[0], str) else [""]
    for step in location:
        try:
            data = data[step]
        except (KeyError, IndexError, TypeError):
            data = None
        if isinstance(step, str):
            words.append(step)
        elif isinstance(data, dict) and "id" in data:
            words[-1] = f"{words[-1].removesuffix('s')} {str(data['id'])[:80]!r}"
        else:
            words[-1] += f" item {step + 1}"
    return ", ".join(words)


def _cause(error: ErrorDetails) -> str:
    given, context = error["input"], error.get("ctx", {})
    shown = repr(given) if len(repr(given)) <= 40 else f"{repr(given)[:37]}..."
    match error["type"]:
        case "value_error":
            return str(context["error"])
        case "missing":
            return "this is missing"
        case "extra_forbidden":
            return "this is not known"
        case "string_too_short":
            return "this cannot be empty"
        case "string_too_long":
            return f"it can have at most {context['max_length']:,} characters"
        case "float_parsing" | "int_parsing" | "float_type" if given in ("", None):
            return "give a number"
        case "int_from_float" | "int_parsing":
            return f"give a whole number, not {shown}"
        case "float_parsing":
            return f"give a number, not {shown}"
        case "less_than_equal":
            return f"it can be at most {context['le']:,.15g}, not {shown}"
        case "greater_than_equal":
            return f"it must be at least {context['ge']:,.15g}, not {shown}"
        case "finite_number":
            return f"{shown} is not a usable number"
        case "literal_error":
            choices = [choice.strip("'") for choice in context["expected"].replace(" or ", ", ").split(", ")]
            if len(choices) == 1:
                return f"expected {choices[0]!r}, not {shown}"
            return f"{shown} is not known; {suggestion(str(given)[:80], choices)}"
        case "too_short":
            return f"it needs at least {context['min_length']} items"
        case "too_long":
            return f"it has more than the limit of {context['max_length']} items"
        case "tuple_type":
            return f"expected a list in [ ], not {shown}"
        case "model_type":
            return f"expected an object in {{ }}, not {shown}"
        case _:
            return f"{error['msg'].removeprefix('Input ').partition(', unable')[0]}, not {shown}"
