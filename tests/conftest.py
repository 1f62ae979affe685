import gc
import os
import pickle
from functools import lru_cache
from pathlib import Path

import pytest
from hypothesis import settings

# Every core has a worker already. These are read when numpy and OpenCV are imported, and servers inherit them.
os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

SEEDS = {"seed": ("--tables", 1, 12), "battle_seed": ("--battles", 1, 2), "mat_seed": ("--mats", 3, 10)}
"""For each argument of the seeded tests: its option, the number of seeds that are not slow, and the number in all."""


def pytest_addoption(parser):
    parser.addoption("--require-browser", action="store_true", help="Fail browser tests that would be skipped.")
    parser.addoption("--rewrite", action="store_true", help="Write the golden playthroughs afresh.")
    parser.addoption("--pictures", type=Path, help="The folder in which to save every screen that is checked.")
    parser.addoption("--tables", type=int, help="How many random tables the seeded tests play on.")
    parser.addoption("--battles", type=int, help="How many seeds the tests of whole battles and campaigns play.")
    parser.addoption("--mats", type=int, help="How many mats with a print like tags are searched for false figures.")
    parser.addoption("--examples", type=int, default=25, help="How many inputs each property or fuzz test tries.")
    parser.addoption("--kills", type=int, default=5, help="How many times the server is killed in play.")


def pytest_configure(config):
    examples = config.getoption("--examples")
    settings.register_profile("repeatable", derandomize=True, deadline=None, database=None, max_examples=examples)
    settings.load_profile("repeatable")


def pytest_generate_tests(metafunc):
    """Give the seeded tests their seeds. When a number is asked for, none of them is marked as slow."""
    for argument, (option, quick, total) in SEEDS.items():
        if argument in metafunc.fixturenames:
            if asked_for := metafunc.config.getoption(option):
                quick = total = asked_for
            slow = (pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, total))
            metafunc.parametrize(argument, [*range(quick), *slow])


def pytest_collection_finish():
    """Keep the garbage collector from searching every module and collected test, again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def _paint_each_mat_once():
    """Keep the last few mats of the simulated table. Painting one is a third of the cost of a test with a camera."""
    from vision.simulation import mat, painter

    @lru_cache(maxsize=4)
    def painted(arguments):
        pose, size, random = pickle.loads(arguments)
        return mat.render_mat(pose, size, random), random.bit_generator.state

    def render_mat(pose, size, random):
        picture, random.bit_generator.state = painted(pickle.dumps((pose, size, random)))
        return picture.copy()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(painter, "render_mat", render_mat)
        yield
