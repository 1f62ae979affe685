"""Reads the JSON files that people supply, and says in plain words what is wrong with them."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from engine.play.ruleset import RuleSet
from engine.table.pieces import Miniature, Table
from engine.table.records import InputError, Record, misspellings, suggestion

Model = TypeVar("Model", bound=BaseModel)
Warn = Callable[[str], None]

LARGEST_FILE = 5_000_000
DEEPEST_NESTING = 32
TOO_DEEP = f"it is nested more than {DEEPEST_NESTING} levels deep"
# Fields of the file formats that one command or rule set writes or reads, and the others pass over.
OTHER_FIELDS = frozenset(
    {
        "at",
        "heading",
        "seen",
        "lifted",
        "accuracy",
        "tagged",
        "scan_ms",
        "cover",
        "type",
        "level",
        "suppression",
        "attacked_by",
    }
    | {"kill_points", "training", "suppressed", "elevation"}
)


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Puts the name of a file, or of a part of one, before any complaint raised inside."""
    try:
        yield
    except InputError as problem:
        raise InputError(f"{subject}: {problem}") from None


def read_table(path: Path, rules: RuleSet, warn: Warn) -> Table:
    table = read(path, Table)
    check_for_play(path, table, table.figures, rules, warn)
    return table


def check_for_play(path: Path, record: Record, figures: Iterable[Miniature], rules: RuleSet, warn: Warn) -> None:
    with about(path):
        for figure in figures:
            check_figure(figure, rules)
    warn_of_misspellings(path, record, [rules], warn)


def warn_of_misspellings(path: Path, record: Record, games: Iterable[RuleSet], warn: Warn) -> None:
    for warning in misspellings(record, OTHER_FIELDS.union(*(rules.fields for rules in games))):
        warn(f"{path}: {warning}")


def check_figure(figure: Miniature, rules: RuleSet) -> None:
    try:
        rules.check(figure)
    except ValidationError as failure:
        raise InputError(f"figure {figure.id!r}, {explain(failure, figure.extras)}") from None


def read(path: Path, model: type[Model]) -> Model:
    with about(path):
        return parse(decode(_contents(path)), model)


def write(path: Path, text: str) -> None:
    """Whole or not at all, so that a failure cannot cost the file that was there."""
    draft = path.with_name(f".{path.name}.draft") if path.name else path
    try:
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        if draft.is_file():
            draft.unlink()
        raise InputError(f"{path}: it cannot be written: {error.strerror}") from None


def parse(data: object, model: type[Model]) -> Model:
    if not isinstance(data, dict):
        raise InputError("it should hold one JSON object, in { }")
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        raise InputError(explain(failure, data)) from None


def explain(failure: ValidationError, data: Any) -> str:
    error = failure.errors()[0]
    where = _place(error["loc"], data)
    return f"{where}: {_cause(error)}" if where else _cause(error)


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            contents = file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        raise InputError("there is no such file") from None
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}") from None
    if len(contents) > LARGEST_FILE:
        raise InputError(f"it is larger than the limit of {LARGEST_FILE // 1_000_000} MB")
    return contents


def decode(contents: bytes) -> object:
    try:
        text = contents.decode(json.detect_encoding(contents))
    except UnicodeDecodeError:
        text = contents.decode("cp1252", errors="replace")
    if not text.strip():
        raise InputError("the file is empty")
    if "\0" in text:
        raise InputError("it is not a text file, and JSON was expected")
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
        json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise InputError(f"the JSON stops short at line {error.lineno}; is the file cut off?") from None
        is_trailing = "trailing comma" in error.msg or re.search(r",\s*[]}]\Z", text[: error.pos + 1][-200:])
        cause = "no comma may come before a closing bracket" if is_trailing else error.msg
        raise InputError(f"broken JSON at line {error.lineno}, column {error.colno}: {cause}") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except InputError:
        raise
    except ValueError:
        raise InputError("it holds a number too long to read, or half of a Unicode character") from None
    _check_values(data, (), data)
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value and value == value:
            raise InputError(f"the field {key!r} is given twice in one object, with different values")
    return fields


def _check_values(value: object, location: tuple[int | str, ...], whole: object) -> None:
    """Everywhere, fields that nothing reads included, as they are stored and sent on."""
    if len(location) > DEEPEST_NESTING:
        raise InputError(TOO_DEEP)
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{_place(location, whole)}: {json.dumps(value)} is not a usable number")
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            _check_values(child, (*location, step), whole)


def _place(location: tuple[int | str, ...], data: Any) -> str:
    """A path through the file, naming pieces by their ids: figures 'vex', at."""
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
