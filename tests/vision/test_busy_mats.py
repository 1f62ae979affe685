"""Mats whose print looks like tags, under a kit whose miniatures are nearly all in the cupboard."""

import pytest

from tests.support.busy_mats import busy_photo, cupboard_studio
from tests.support.scenes import error

SQUAD = {f"trooper-{code}": (4 + 4 * (n % 4), 7 + 6 * (n // 4), 50 * n) for n, code in enumerate(range(14, 22))}


@pytest.fixture(scope="module")
def studio():
    return cupboard_studio()


@pytest.fixture(autouse=True)
def _start_over(studio):
    studio.scanner.start_over()


def test_only_the_figures_that_are_there_are_found(studio, mat_seed):
    scan = studio.scanner.scan(busy_photo(studio, mat_seed, SQUAD))
    assert len(scan.tags) > 50, "the mat is not much like tags"
    assert set(scan.observations.miniatures) == set(SQUAD)
    assert error(scan.observations, SQUAD) < 0.03
    assert scan.warnings == ()


def test_a_figure_that_is_taken_off_does_not_jump_to_the_print(studio):
    mat = busy_photo(studio, 3)
    mistaken = sorted({seen.tag for seen in studio.scanner.scan(mat).tags[4:] if seen.sure})[: len(SQUAD)]
    places = {f"trooper-{code}": place for code, place in zip(mistaken, SQUAD.values(), strict=False)}
    assert len(places) >= 5
    studio.scanner.scan(busy_photo(studio, 3, places))
    assert error(studio.scanner.scan(mat).observations, places) < 0.03


def test_a_window_that_is_nearly_a_code_is_no_figure(studio):
    """This mat has one whose lit panes are the white cells of code 10, with bars between them."""
    scan = studio.scanner.scan(busy_photo(studio, 120, SQUAD))
    assert any(seen.tag == 10 and seen.sure and seen.misfit < 1 for seen in scan.tags)
    assert set(scan.observations.miniatures) == set(SQUAD)
