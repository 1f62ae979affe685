"""Sharing the reading among threads changes no result."""

import threading

import cv2
import numpy as np
import pytest

from vision.parallel import in_parallel
from vision.reading.candidates import candidate_points, candidate_points_in_strips


@pytest.fixture(autouse=True)
def two_threads():
    before = cv2.getNumThreads()
    cv2.setNumThreads(2)
    yield
    cv2.setNumThreads(before)


def test_two_items_are_worked_on_at_once_and_come_back_in_order():
    both = threading.Barrier(2, timeout=10)

    def doubled(number):
        both.wait()
        return 2 * number

    assert in_parallel(doubled, range(6)) == [0, 2, 4, 6, 8, 10]


def test_a_failure_in_another_thread_reaches_the_caller():
    both, caller = threading.Barrier(2, timeout=10), threading.current_thread()

    def fail_elsewhere(_):
        both.wait()
        if threading.current_thread() is not caller:
            raise ValueError("unreadable")

    with pytest.raises(ValueError, match="unreadable"):
        in_parallel(fail_elsewhere, range(2))


@pytest.mark.parametrize(("cell", "cells"), [(1.3, 6), (2.6, 6), (2.6, 9)])
def test_strips_find_the_same_candidates_as_the_whole_picture(cell, cells):
    speckles = np.random.default_rng(0).integers(256, size=(400, 400), dtype=np.uint8)
    grey = cv2.resize(speckles, (1201, 1099))
    (points, contrast), in_strips = candidate_points(grey, cell, cells), candidate_points_in_strips(grey, cell, cells)
    assert len(points) > 100
    assert np.array_equal(in_strips[0], points)
    assert np.array_equal(in_strips[1], contrast)
