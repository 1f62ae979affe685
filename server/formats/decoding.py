"""Text and JSON as people really save it."""

import json
import math
import re
from typing import Any

from engine.table.records import InputError, plain_word
from server.formats.errors import place_in

DEEPEST_NESTING = 32
TOO_DEEP = f"it is nested more than {DEEPEST_NESTING} levels deep"


def text_of(contents: bytes, expected: str) -> str:
    try:
        text = contents.decode(json.detect_encoding(contents))
    except UnicodeDecodeError:
        text = contents.decode("cp1252", errors="replace")
    if not text.strip():
        raise InputError("the file is empty")
    if "\0" in text:
        raise InputError(f"it is not a text file, and {expected} was expected")
    return text


def decode(contents: bytes) -> object:
    text = text_of(contents, "JSON")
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
    check_values(data, (), data)
    return data


def insist_on_format(data: object, expected: str, what: str) -> None:
    """A file from a later release is refused by name."""
    found = str(plain_word(data.get("format", ""))) if isinstance(data, dict) else ""
    if found.partition("/")[0] != expected.partition("/")[0]:
        raise InputError(f"it is not a Tablesight {what}" + f", but says that it is {found[:40]!r}" * bool(found))
    if found != expected:
        raise InputError(f"it is in {found[:40]}, which needs a newer Tablesight; this one reads {expected}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value and value == value:
            raise InputError(f"the field {key!r} is given twice in one object, with different values")
    return fields


def check_values(value: object, location: tuple[int | str, ...], whole: object) -> None:
    """Everywhere, fields that nothing reads included, as they are stored and sent on."""
    if len(location) > DEEPEST_NESTING:
        raise InputError(TOO_DEEP)
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{place_in(location, whole)}: {json.dumps(value)} is not a usable number")
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            check_values(child, (*location, step), whole)
