"""What was played is not lost when the battle goes on from an earlier moment."""

import pytest

from engine.play.asks import obvious_answer
from tests.support.app import THUG, VEX


@pytest.fixture
def played(running):
    """Three rounds, in which Vex keeps walking."""
    running.begin(1)
    running.rewind_to = running.view["moment"]
    while running.view["standing"]["round"] < 3:
        ask = running.session.game.ask
        if ask.ghosts:
            running.move(THUG, *ask.ghosts[0].at[:2])
        elif VEX in getattr(ask, "movers", ()) and not ask.trying:
            running.move(VEX, running.at(VEX)[0] + 2, 2)
            running.answer("done")
        else:
            running.answer([1] if ask.key == "reactions" else obvious_answer(ask))
    return running


def film(running, battle):
    playback = running.library.get(f"battles/{battle}")
    notes = [(note["step"], note["text"]) for note in playback["notes"]]
    return [step["lines"] for step in playback["steps"]], playback["photos"], notes


@pytest.mark.parametrize("is_restarted", [False, True])
def test_a_nudge_after_a_rewind_keeps_the_rest_as_a_branch_with_its_photos_and_notes(played, is_restarted):
    played.library.ask("annotate", battle=1, moment=played.view["moment"], text="A close thing.")
    whole = film(played, 1)
    assert len(whole[1]) > 2
    played.act("go-to", moment=played.rewind_to)
    if is_restarted:
        played.restart()
    assert played.library.names() == ["Skirmish"]

    played.move(THUG, 3, 18)
    assert (played.view["redo"], played.session.battle_id) == (None, 1)
    assert sorted(played.library.names()) == ["Skirmish", "Skirmish, before a rewind"]
    assert film(played, 2) == whole
    assert all(played.client.get(photo, buffered=True).status_code == 200 for photo in whole[1])
    played.restart()
    assert played.session.battle_id == 1


def test_an_ordinary_undo_leaves_nothing_in_the_library(played):
    for _ in range(2):
        played.act("go-to", moment=played.view["undo"])
    played.move(THUG, 3, 18)
    assert (played.view["redo"], played.library.names()) == (None, ["Skirmish"])
