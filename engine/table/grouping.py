"""Sorting things into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def grouped(things: Iterable[T], key: Callable[[T], object]) -> Iterator[list[T]]:
    """Those with equal keys together, wherever they come, in the order of first appearance."""
    groups: dict[object, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return iter(groups.values())
