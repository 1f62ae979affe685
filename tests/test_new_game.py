"""The fourth rule set of docs/new-game.md, through the real command."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.servers import Server
from tests.support.tables import box, crew, foe, piece, table_of

EXAMPLE = Path(__file__).parents[1] / "docs/examples/showdown.py"


def showdown(tmp_path, *things_and_arguments):
    things, arguments = (
        [each for each in things_and_arguments if isinstance(each, dict) == kind] for kind in (True, False)
    )
    (path := tmp_path / "table.json").write_text(json.dumps(table_of(*things).as_json()))
    command = [sys.executable, EXAMPLE, *arguments, path, "--rules", "showdown", "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_it_measures_with_the_cores_sight(tmp_path):
    duel = crew("kid", 10, 5, aim=3), foe("doc", 10, 15), "measure", "--from", "kid", "--to", "doc"
    assert showdown(tmp_path, *duel)["to_hit"] == 3
    assert showdown(tmp_path, piece("block", box(5, 9, 15, 10), height=3), *duel)["to_hit"] is None


def test_it_is_simulated(tmp_path):
    duel = crew("kid", 10, 5, aim=2), foe("doc", 10, 15, aim=6)
    result = showdown(tmp_path, *duel, "simulate", "--games", "20", "--jobs", "1", "--table")
    assert (result["finished"], result["faults"], result["wins"]["player"] > 15) == (20, [], True)


def test_it_is_served_recorded_and_exported(tmp_path):
    with Server("demo", "--rules", "showdown", "--seed", 1, "--data", tmp_path, program=[EXAMPLE]) as server:
        figure = server.view()["table"]["figures"][0]["id"]
        server.post(
            "/api/commands/battle/file",
            version=server.view()["version"],
            form="figure",
            subject=figure,
            values={"aim": 2},
        )
        assert server.view()["table"]["figures"][0]["aim"] == 2
        for _ in range(4):
            server.post("/api/commands/battle/answer", version=server.view()["version"], answer="go")
        view = server.view()
        assert (view["game"], view["standing"]["phase"]) == ("Showdown", "Over")
        assert b"The die shows" in server.export(view["battle"], "html")
