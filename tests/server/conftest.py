import json

import pytest
from click.testing import CliRunner

from server.cli import main
from tests.support.app import THUG, VEX, RunningApp
from tests.support.fresh_app import FreshApp
from tests.support.tables import crew, foe, table_of


@pytest.fixture
def run():
    def invoke(*arguments):
        return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)

    return invoke


@pytest.fixture
def refusal(run):
    """The one line with which a command turns its input down."""

    def invoke(*arguments):
        result = run(*arguments)
        assert (result.exit_code, result.stdout) == (2, "")
        (message,) = result.stderr.splitlines()
        return message

    return invoke


@pytest.fixture
def saved(tmp_path):
    def save(name, contents):
        path = tmp_path / name
        path.write_bytes(contents if isinstance(contents, bytes) else json.dumps(contents).encode())
        return path

    return save


@pytest.fixture
def running(tmp_path):
    running = RunningApp(tmp_path)
    yield running
    running.session.close()


@pytest.fixture
def fresh(tmp_path):
    fresh = FreshApp(tmp_path)
    yield fresh
    fresh.app.close()


@pytest.fixture
def no_camera(tmp_path):
    running = RunningApp(tmp_path, table_of(crew(VEX, 5, 4, elevation=0), foe(THUG, 6, 16, ai="psycho", elevation=0)))
    yield running
    running.session.close()
