"""Gives out only codes that are hard to take for each other, for themselves turned round, or for scenery."""

from collections.abc import Collection
from functools import cache
from itertools import combinations, product

import numpy as np
from scipy.spatial.distance import cdist

from engine.table.arrays import Bools, Floats, Ints
from engine.table.records import InputError
from vision.reading.codes import code_bits

APART = {4: 4, 5: 6}
"""The least number of cells in which two codes differ, however they are turned, by the cells across a code."""
APART_WHEN_LARGER = 8
FROM_PLAIN = 3
"""The least number of cells in which a code differs from any one rectangle, such as a window or a label."""


def issue(dictionary: str, taken: Collection[int], count: int) -> list[int]:
    """Choose new codes, as unlike those in use and each other as possible."""
    pool, apart = available(dictionary, taken), _distances(dictionary)
    if count > len(pool):
        raise InputError(
            f"that needs {count} more codes, and {len(pool)} are left that are hard to confuse; "
            "forget the tags that you have not used, or print fewer"
        )
    issued: list[int] = []
    for _ in range(count):
        closeness = (0.25 ** apart[np.ix_(pool, [*taken, *issued])]).sum(axis=1)
        issued.append(pool.pop(int(np.lexsort([-_from_plain(dictionary)[pool], closeness])[0])))
    return sorted(issued)


def available(dictionary: str, taken: Collection[int]) -> list[int]:
    """List the codes that can all still be used together.

    Taking first those with the fewest clashes leaves the most.
    """
    least = APART.get(code_bits(dictionary).shape[-1], APART_WHEN_LARGER)
    clashes = _distances(dictionary) < least
    is_open: Bools = _is_distinct(dictionary, least) & ~clashes[:, list(taken)].any(axis=1)
    rivals, pool = clashes[:, is_open].sum(axis=1), []
    while is_open.any():
        code = int(np.where(is_open, rivals, len(rivals) + 1).argmin())
        pool.append(code)
        rivals -= clashes[:, is_open & clashes[code]].sum(axis=1)
        is_open &= ~clashes[code]
    return pool


def _is_distinct(dictionary: str, least: int) -> Bools:
    bits = code_bits(dictionary)
    from_itself = np.abs(bits[:, 1:] - bits[:, :1]).sum(axis=(2, 3)).min(axis=1)
    return np.asarray((from_itself >= least) & (_from_plain(dictionary) >= FROM_PLAIN))


@cache
def _distances(dictionary: str) -> Ints:
    bits = code_bits(dictionary)
    return np.asarray(np.min([_differences(bits[:, 0], bits[:, turn]) for turn in range(4)], axis=0))


@cache
def _from_plain(dictionary: str) -> Ints:
    upright = code_bits(dictionary)[:, 0]
    spans = list(combinations(range(upright.shape[-1] + 1), 2))
    shapes = np.zeros((len(spans) ** 2 + 1, *upright.shape[1:]), dtype=np.float32)
    for shape, (rows, columns) in zip(shapes, product(spans, spans), strict=False):
        shape[slice(*rows), slice(*columns)] = 1
    return np.asarray(_differences(upright, shapes).min(axis=1))


def _differences(some: Floats, others: Floats) -> Ints:
    """Count the cells in which each of N codes differs from each of M others, (N, M)."""
    return np.asarray(cdist(some.reshape(len(some), -1), others.reshape(len(others), -1), "cityblock"), dtype=np.int16)
