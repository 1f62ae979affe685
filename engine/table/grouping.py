"""Sorting things into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def grouped(things: Iterable[T], key: Callable[[T], object]) -> Iterator[list[T]]:
    """Yield lists of the things with equal keys, in the order in which the keys first appear."""
    groups: dict[object, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return iter(groups.values())
