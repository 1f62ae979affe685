"""A file past a limit is refused for that limit, in a process that has too little memory to read all of it."""

import resource
from concurrent.futures import ProcessPoolExecutor

import pytest
from click.testing import CliRunner

from benchmarks.refusals import EXAMPLE, MEASURE, MEMORY, excesses
from server.cli import main
from tests.support.servers import FORKS

REFUSALS = {
    "A table of 4 GB": "it is larger than the limit of 5 MB",
    "100,000 levels of nesting": "it is nested more than 32 levels deep",
    "20,000 figures": "figures: it has more than the limit of 500 items",
    "20,000 terrain pieces": "terrain: it has more than the limit of 300 items",
    "An outline of 50,000 points": "terrain 'wood', outline: it has more than the limit of 200 items",
    "A table a mile wide": "size item 1: it can be at most 144, not 63360",
    "A photo of 4 GB": "it is larger than the limit of 100 MB",
    "A photo of 2,500 megapixels": "it has more than the limit of 80 megapixels",
    "A replay of 4 GB": "it is larger than the limit of 100 MB",
    "A replay of 10,000,000 values": "it holds more than the limit of 2,000,000 values",
    "A replay of 100,000 entries": "log: it has more than the limit of 20,000 items",
}


def outcome_of(command, path):
    result = CliRunner().invoke(main, [*command, str(path)], catch_exceptions=False)
    return result.exit_code, result.stderr


@pytest.fixture
def capped():
    with ProcessPoolExecutor(1, FORKS, resource.setrlimit, (resource.RLIMIT_DATA, (MEMORY, MEMORY))) as process:
        yield lambda function, *arguments: process.submit(function, *arguments).result()


@pytest.mark.slow
def test_a_file_past_each_limit_is_refused_by_that_limit_under_a_memory_cap(capped, tmp_path):
    assert capped(outcome_of, MEASURE, EXAMPLE) == (0, "")
    path, outcomes = tmp_path / "file", {}
    for name, command, contents, _ in excesses():
        with path.open("wb") as file:
            file.truncate(contents) if isinstance(contents, int) else file.write(contents)
        outcomes[name] = capped(outcome_of, command, path)
    assert outcomes == {name: (2, f"Error: {path}: {refusal}\n") for name, refusal in REFUSALS.items()}
