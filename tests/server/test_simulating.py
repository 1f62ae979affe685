import json

import pytest

from engine.play.state import State
from server.replays.replay_file import read_replay
from tests.support.tables import crew, foe

SKIRMISH = {"size": [20, 20], "figures": [crew("vex", 5, 2), crew("bo", 9, 2), foe("thug", 9, 18, ai="psycho")]}


def test_games_are_counted_recorded_and_the_same_on_any_number_of_cores(run, saved, tmp_path):
    arguments = "simulate", "--table", saved("table.json", SKIRMISH), "--games", 3, "--seed", 5, "--json"
    report = json.loads(run(*arguments, "--jobs", 1, "--record", tmp_path / "out").stdout)
    assert (report["games"], report["finished"], report["faults"]) == (3, 3, [])
    replays = [read_replay(path, print).replay for path in sorted((tmp_path / "out").iterdir())]
    ends = [State(each.start).after(fact for entry in each.log for fact in entry.facts).values for each in replays]
    assert report["wins"]["player"] == [end["result"] for end in ends].count("player")
    assert report["mean_rounds"] == round(sum(end["round"] for end in ends) / 3, 2)
    assert json.loads(run(*arguments, "--jobs", 2).stdout) == report


@pytest.mark.slow
def test_a_game_that_cannot_end_is_not_finished(run, saved):
    rooted = {"speed": 0, "weapons": ["hand gun"], "moved": False}
    table = saved(
        "table.json", {"size": [6, 20], "figures": [crew("vex", 3, 1, **rooted), foe("thug", 3, 19, **rooted)]}
    )
    report = json.loads(run("simulate", "--table", table, "--games", 1, "--json").stdout)
    assert (report["finished"], report["unfinished"]) == (0, [0])


def test_an_unknown_scenario_is_refused(refusal):
    assert "did you mean 'Pirates'" in refusal("simulate", "--scenario", "pirats", "--games", 2)
