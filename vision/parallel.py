"""Shares work among as many threads as OpenCV is set to use."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import cv2

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 4
"""More would mostly wait for Python's lock."""
_POOL = ThreadPoolExecutor(MAX_THREADS - 1, "reading")


def thread_count() -> int:
    return min(cv2.getNumThreads(), MAX_THREADS)


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Do the work for each item, and return the results in order. The calling thread takes its share.

    It pays only for work that spends a millisecond or more inside OpenCV or numpy.
    """
    results: dict[int, Result] = {}
    waiting = enumerate(items)

    def take_turns() -> None:
        for number, item in waiting:
            results[number] = work(item)

    others = [_POOL.submit(take_turns) for _ in range(min(thread_count(), len(items)) - 1)]
    take_turns()
    for other in others:
        if not other.cancel():
            other.result()
    return [results[number] for number in range(len(items))]
