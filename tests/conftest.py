import os

from hypothesis import settings

# Every core has a worker already. These are read when numpy and OpenCV are imported, and servers inherit them.
os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")


def pytest_addoption(parser):
    parser.addoption("--require-browser", action="store_true", help="Fail browser tests that would be skipped.")
    parser.addoption("--rewrite", action="store_true", help="Write the golden playthroughs afresh.")
    parser.addoption("--tables", type=int, default=12, help="How many random tables the seeded tests play on.")
    parser.addoption("--battles", type=int, default=2, help="How many battles are exported, imported and replayed.")
    parser.addoption("--examples", type=int, default=25, help="How many inputs each property or fuzz test tries.")
    parser.addoption("--kills", type=int, default=5, help="How many times the server is killed in play.")


def pytest_configure(config):
    examples = config.getoption("--examples")
    settings.register_profile("repeatable", derandomize=True, deadline=None, database=None, max_examples=examples)
    settings.load_profile("repeatable")


def pytest_generate_tests(metafunc):
    for argument, option in {"seed": "--tables", "battle_seed": "--battles"}.items():
        if argument in metafunc.fixturenames:
            metafunc.parametrize(argument, range(metafunc.config.getoption(option)))
