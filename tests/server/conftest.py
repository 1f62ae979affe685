import json

import pytest
from click.testing import CliRunner

from server.cli import main
from tests.evenings import THUG, VEX, Evening
from tests.rooms import Room
from tests.tables import crew, foe, table_of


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
def evening(tmp_path):
    evening = Evening(tmp_path)
    yield evening
    evening.session.close()


@pytest.fixture
def room(tmp_path):
    room = Room(tmp_path)
    yield room
    room.workshop.close()


@pytest.fixture
def no_camera(tmp_path):
    evening = Evening(tmp_path, table_of(crew(VEX, 5, 4, elevation=0), foe(THUG, 6, 16, ai="psycho", elevation=0)))
    yield evening
    evening.session.close()
