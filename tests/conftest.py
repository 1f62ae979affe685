from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--require-browser", action="store_true", help="Fail browser tests that would be skipped.")
    parser.addoption("--rewrite", action="store_true", help="Write the golden playthroughs afresh.")
    parser.addoption("--tables", type=int, default=12, help="How many random tables the seeded tests play on.")


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("--tables")))
