"""The base models and field types that everything else is built from."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

MM_PER_INCH = 25.4


class InputError(ValueError):
    """Something that a person supplied is wrong. The message is written for them."""


def normalized_word(value: object) -> object:
    """Put a string in lower case with single spaces. Any other value is returned as it is."""
    return " ".join(value.lower().split()) if isinstance(value, str) else value


AnyCase = BeforeValidator(normalized_word)
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Coordinate = Annotated[float, Field(ge=-1000, le=1000)]
Height = Annotated[float, Field(ge=0, le=100)]
Point = tuple[Coordinate, Coordinate]
Position = tuple[Coordinate, Coordinate, Height]


class Frozen(BaseModel):
    """An immutable model that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Record(BaseModel):
    """An immutable model that is read from a file. It keeps unknown fields, for the rule sets to read."""

    model_config = ConfigDict(
        frozen=True, extra="allow", allow_inf_nan=False, coerce_numbers_to_str=True, populate_by_name=True
    )

    @model_validator(mode="before")
    @classmethod
    def _spell_keys_plainly(cls, fields: Any) -> Any:
        if isinstance(fields, dict):
            return {normalized_word(key): value for key, value in fields.items()}
        return fields

    @property
    def extras(self) -> dict[str, Any]:
        return self.model_extra or {}

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


def refuse_repeats(what: str, names: Iterable[Hashable]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"the {what} {name!r} is used {count} times")


def suggestion(word: str, choices: Collection[str]) -> str:
    """Write the end of a message about an unknown word: the nearest choice, or else some of the choices."""
    spellings = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(word.lower(), spellings, n=1, cutoff=0.5):
        return f"did you mean {spellings[nearest[0]]!r}?"
    by_last_word = {spelt.rpartition(" ")[2]: choice for spelt, choice in reversed(spellings.items())}
    if nearest := get_close_matches(word.lower(), by_last_word, n=1, cutoff=0.75):
        return f"did you mean {by_last_word[nearest[0]]!r}?"
    if not choices:
        return "there are none"
    return f"choose from {', '.join(sorted(choices)[:12])}{', ...' if len(choices) > 12 else ''}"


def misspellings(record: Record, also_known: Collection[str], where: str = "") -> Iterator[str]:
    """Yield a warning for each unknown field, here or further down, that resembles a known one."""
    own = type(record).model_fields
    known = {*own, *also_known}
    where = getattr(record, "id", where)
    for key in record.extras:
        if key not in known and (nearest := get_close_matches(key, sorted(known), n=1, cutoff=0.75)):
            yield f"{where}{': ' if where else ''}the field {key!r} is ignored; did you mean {nearest[0]!r}?"
    for value in (getattr(record, name) for name in own):
        for child in value if isinstance(value, tuple) else ():
            if isinstance(child, Record):
                yield from misspellings(child, also_known, where)
