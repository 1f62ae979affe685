"""Decodes text and JSON files."""

import json
import math
import re
from typing import Any

from charset_normalizer import from_bytes

from engine.table.records import InputError, normalized_word
from server.formats.errors import place_in

MAX_NESTING = 32
TOO_DEEP = f"it is nested more than {MAX_NESTING} levels deep"
WESTERN_UTF_8 = re.compile(rb"\xc2[\xa0-\xbf]|\xc3[\x80-\xbf]|\xe2\x80|^\xef\xbb\xbf")
"""The bytes of an accent, a quotation mark or a byte order mark in UTF-8, which Windows-1252 would garble."""


def text_of(contents: bytes, expected: str) -> str:
    """Decode a file that should be in the `expected` format. One that mixes encodings is refused."""
    encodings = [json.detect_encoding(contents).removesuffix("-sig"), "cp1252"]
    # With no sample to judge by, the first encoding that fits is taken. Names and symbols would mislead a judgement.
    match = from_bytes(contents, cp_isolation=encodings, steps=1, chunk_size=0, preemptive_behaviour=False).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"it is not a text file in Unicode or Windows-1252, and {expected} was expected")
    if not text.strip():
        raise InputError("the file is empty")
    if match.encoding == "cp1252" and WESTERN_UTF_8.search(contents):
        line = contents.decode(errors="replace").partition("\N{REPLACEMENT CHARACTER}")[0].count("\n") + 1
        raise InputError(f"line {line} has a character that is not in UTF-8, as the rest is; type that one again")
    return text


def decode(contents: bytes) -> object:
    return decode_json(text_of(contents, "JSON"))


def decode_json(text: str) -> object:
    try:
        data = json.loads(text, object_pairs_hook=without_repeats)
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


def check_format(data: object, expected: str, what: str) -> None:
    """Refuse data that is not in the expected format. A later version is named in the message."""
    found = str(normalized_word(data.get("format", ""))) if isinstance(data, dict) else ""
    if found.partition("/")[0] != expected.partition("/")[0]:
        claim = f", but says that it is {found[:40]!r}" if found else ""
        raise InputError(f"it is not a Tablesight {what}{claim}")
    if found != expected:
        raise InputError(f"it is in {found[:40]}, which needs a newer Tablesight; this one reads {expected}")


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value and value == value:
            raise InputError(f"the field {key!r} is given twice in one object, with different values")
    return fields


def check_values(value: object, location: tuple[int | str, ...], whole: object) -> None:
    """Refuse deep nesting, NaN and infinity. Unknown fields are checked too, as they are stored and sent on."""
    if len(location) > MAX_NESTING:
        raise InputError(TOO_DEEP)
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{place_in(location, whole)}: {json.dumps(value)} is not a usable number")
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            check_values(child, (*location, step), whole)
