import gc
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import engine.five_parsecs
from engine.play.state import State
from server.library.transfers import add_to_library
from server.replays.recording import Recording
from tests.support.app import RunningApp
from tests.support.changes import with_change
from tests.support.five_parsecs_battle import played_out, replay_of
from tests.support.tables import table_of

RULES_FOLDER = str(Path(engine.five_parsecs.__file__).parent)


@contextmanager
def rule_calls():
    """In this thread, and in any that starts meanwhile."""
    calls = set()

    def note(frame, *_):
        if frame.f_code.co_filename.startswith(RULES_FOLDER):
            calls.add(frame.f_code.co_qualname)

    gc.collect()  # Or an earlier game's procedures might be closed meanwhile.
    threading.settrace(note)
    sys.settrace(note)
    try:
        yield calls
    finally:
        sys.settrace(None)
        threading.settrace(None)


@pytest.mark.slow
def test_export_import_and_replay_give_the_same_state_at_every_step_without_the_rules(battle_seed, tmp_path):
    game = played_out(battle_seed)
    here, there = RunningApp(tmp_path / "here", table_of()), RunningApp(tmp_path / "there", table_of())
    with closing(here.session), closing(there.session):
        with rule_calls() as calls:
            file = here.library.export(add_to_library(here.store, Recording(replay_of(game, battle_seed))), "json")
            battle = there.library.import_replay(file)["battle"]
            recording, playback = Recording.stored(there.store, battle), there.library.get(f"battles/{battle}")
            states = [State(recording.replay.start)]
            for entry in recording.replay.log:
                states.append(states[-1].after(entry.facts))
        with rule_calls() as calls_of_a_live_view:
            there.session.wake()
    assert (calls, bool(calls_of_a_live_view)) == (set(), True)
    assert states == game.states

    shown = None
    for step in playback["steps"]:
        shown = with_change(shown, step["display_list"])
        truth = {figure.id: list(figure.at) for figure in game.states[step["moment"]].table.figures}
        assert {figure["id"]: figure["at"] for figure in shown["figures"]} == truth
