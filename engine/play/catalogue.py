"""A book's lists and dice tables, read from the TOML files beside its rule set."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from importlib.resources import files
from itertools import count, pairwise
from typing import Any, Generic, TypeVar

from pydantic import BeforeValidator

from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.table.records import Frozen, InputError, Name, suggestion


class NamedEntry(Frozen):
    """An entry of one of a book's lists."""

    name: Name


class D100Row(NamedEntry):
    """An entry of a D100 table, with the highest roll that gives it."""

    up_to: int = 0


T = TypeVar("T")
Entry = TypeVar("Entry", bound=NamedEntry)
Rolled = TypeVar("Rolled", bound=D100Row)


def read_data(package: str, file: str) -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath(file).read_text("utf-8"))


def entries_of(model: type[Entry], rows: Mapping[str, Any]) -> list[Entry]:
    return [model(name=name, **row) for name, row in rows.items()]


@lru_cache(maxsize=4096)
def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def lookup_key(name: str) -> str:
    """Reduce a name to the key that it is looked up by, without case, punctuation or a plural s."""
    return _letters(name).removesuffix("s")


class Catalogue(Generic[Entry]):
    """Looks entries up by name. Letter case, spaces, hyphens and a plural s make no difference.

    `other_names` maps each further name that the book uses to the entry's own. Those of other lists are ignored.
    """

    def __init__(self, kind: str, entries: Iterable[Entry], other_names: Mapping[str, str] | None = None) -> None:
        self._kind, self._entries = kind, {lookup_key(entry.name): entry for entry in entries}
        others = {lookup_key(other): self._entries.get(lookup_key(own)) for other, own in (other_names or {}).items()}
        self._by_any_name = {other: entry for other, entry in others.items() if entry} | self._entries

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(entry.name for entry in self)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def __contains__(self, name: str) -> bool:
        return lookup_key(name) in self._by_any_name

    def get(self, name: str) -> Entry | None:
        return self._by_any_name.get(lookup_key(name))

    def __getitem__(self, name: str) -> Entry:
        if name not in self:
            raise InputError(f"unknown {self._kind} {name[:80]!r}; {suggestion(name[:80], self.names)}")
        return self._by_any_name[lookup_key(name)]


class D100Table(Catalogue[Rolled]):
    """A catalogue that can also be rolled on. Its entries must cover 1 to 100 in order."""

    def __init__(self, kind: str, entries: Iterable[Rolled]) -> None:
        super().__init__(kind, entries)
        limits = [0, *(row.up_to for row in self)]
        if limits[-1] != 100 or any(low >= high for low, high in pairwise(limits)):
            raise ValueError(f"the {kind} table does not cover 1 to 100 once")

    def at(self, roll: int) -> Rolled:
        return next(row for row in self if roll <= row.up_to)

    def roll(self) -> Procedure[Rolled]:
        return self.at((yield from one_die(self._kind, f"The {self._kind} table", sides=100)))


def one_of(kind: str, names: Collection[str], name: str) -> str:
    """Return the one of `names` that best matches a name, or raise an InputError that suggests one."""
    for simplified in (str, _letters, lookup_key):
        if found := next((each for each in names if simplified(each) == simplified(name)), None):
            return found
    raise InputError(f"unknown {kind} {name[:80]!r}; {suggestion(name[:80], names)}")


def any_spelling(words: Iterable[str], other_names: Mapping[str, str]) -> BeforeValidator:
    """Make a validator that turns any spelling of one of the words into that word, and lets all else through."""
    own = {word: word for word in words} | dict(other_names)
    by_letters = {_letters(name): word for name, word in own.items()}
    by_spelling = {lookup_key(name): word for name, word in own.items()}

    def respell(given: object) -> object:
        if not isinstance(given, str):
            return given
        return by_letters.get(_letters(given)) or by_spelling.get(lookup_key(given), given)

    return BeforeValidator(respell)


def by_distinct_label(things: Iterable[T], label_of: Callable[[T], str]) -> dict[str, T]:
    """Map a label to each thing, to offer them as choices. One that repeats is numbered, as in "Trooper (2)"."""
    things, labelled = list(things), dict[str, T]()
    taken = set(map(label_of, things))
    for thing in things:
        name = label_of(thing)
        numbered = (label for number in count(2) if (label := f"{name} ({number})") not in taken)
        label = next(numbered) if name in labelled else name
        labelled[label] = thing
        taken.add(label)
    return labelled


def row_of(table: Mapping[int, T], roll: int) -> T:
    """Look a roll up in a table that lists each row by the highest roll that gives it."""
    return next(row for limit, row in table.items() if roll <= limit)


def name_for_a_copy(name: str, taken: Iterable[str]) -> str:
    """Number a name from 2 up, with the first number that is free."""
    keys = set(map(lookup_key, taken))
    return next(each for number in count(2) if lookup_key(each := f"{name} {number}") not in keys)
