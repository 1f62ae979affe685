"""Plays many simulated games at once, for `simulate` and `campaign simulate`."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

import click

T = TypeVar("T")

SEED = click.IntRange(-(2**62), 2**62)
MAX_FAULTS_SHOWN = 20


def play_all(play: Callable[[int], T], seeds: range, jobs: int | None = None) -> list[T]:
    """Play each seed, in that many processes or else in one for each core."""
    jobs = min(jobs or os.cpu_count() or 1, len(seeds))
    if jobs == 1:
        return list(map(play, seeds))
    with ProcessPoolExecutor(jobs) as pool:
        return list(pool.map(play, seeds))
