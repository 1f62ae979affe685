"""Leaving a battle overnight."""

import time
from dataclasses import replace

import pytest

from server.battle.pausing import DARK_SECONDS, IDLE_SECONDS, IdleDetector
from tests.support.app import PLACES, THUG, VEX


class Clock:
    now = 0

    def __call__(self):
        return self.now


@pytest.fixture
def under_way(running):
    running.session.idle_detector = IdleDetector(clock := Clock())
    running.clock = clock
    running.begin(1)
    running.move(VEX, 8, 4)
    running.answer("done")
    return running


def wait(running, seconds):
    running.clock.now += seconds
    running.app.maintenance.run_due_tasks()
    return running.view["pause"] and running.view["pause"]["cause"]


def resume(running):
    running.act("wake")
    running.loop.read_frame()


def test_while_paused_nothing_is_captured_logged_or_played(under_way):
    under_way.act("pause")
    before = under_way.view
    under_way.move(THUG, 12, 17)
    assert under_way.view == before
    assert "paused" in under_way.act("answer", answer="overrule").json["error"]


def test_resuming_recaps_the_round_and_shows_what_has_shifted(under_way):
    moment, prompt = under_way.view["moment"], under_way.prompt
    under_way.act("pause")
    under_way.lay_out({VEX: (8, 4), THUG: (3, 16), "tower-50": (15, 12)})
    under_way.restart()
    resume(under_way)
    assert under_way.view["pause"]["recap"][-1].startswith(f'{VEX} moves 3"')
    assert under_way.chores == [f"Move {THUG} onto its ghost.", "Move the tower-50 onto its outline."]

    under_way.lay_out(PLACES | {VEX: (8, 4)})
    assert under_way.chores == []
    under_way.act("carry-on")
    assert (under_way.view["moment"], under_way.prompt, under_way.view["pause"]) == (moment, prompt, None)


def test_what_has_shifted_can_be_accepted(under_way):
    under_way.act("pause")
    under_way.lay_out({VEX: (8, 4), THUG: (3, 16), "tower-50": (15, 12)})
    resume(under_way)
    under_way.act("accept")
    under_way.act("carry-on")
    assert (under_way.at(THUG), under_way.chores) == (pytest.approx([3, 16], abs=0.05), [])
    assert under_way.view["table"]["terrain"][0]["at"] == pytest.approx([15, 12], abs=0.1)


@pytest.mark.parametrize("how", ["accept", "leave-at"])
def test_a_figure_that_was_in_the_middle_of_its_move_ends_it_where_it_is_left(running, how):
    running.begin(1)
    running.move(VEX, 8, 4)
    running.act("pause")
    resume(running)
    running.move(VEX, 7, 4)
    (chore,) = running.view["chores"]
    running.act(how, **chore["buttons"][0]["fields"] if how == "leave-at" else {})
    running.act("carry-on")
    assert (running.prompt["text"].startswith(f'{VEX} moves 2"'), running.chores) == (True, [])


def test_a_table_that_was_packed_away_is_laid_out_again(under_way):
    moment = under_way.view["moment"]
    under_way.act("pause")
    under_way.lay_out({})
    resume(under_way)
    assert under_way.chores == [
        f"Put {VEX} and {THUG} on the table, where shown.",
        "Put the tower-50 on the table, as outlined.",
    ]
    under_way.lay_out(PLACES | {VEX: (8.2, 4)})
    under_way.act("carry-on")
    assert (under_way.chores, under_way.view["moment"]) == ([], moment)


def test_half_an_hour_without_play_pauses_it(under_way):
    assert wait(under_way, IDLE_SECONDS - 1) is None
    under_way.move(THUG, *under_way.prompt["ghosts"][0]["at"][:2])
    assert [wait(under_way, seconds) for seconds in (IDLE_SECONDS - 1, 1)] == [None, "inactivity"]
    assert len(under_way.store.backups.copies) == 1


def test_a_night_with_the_power_off_pauses_it(under_way, monkeypatch):
    under_way.restart()
    assert under_way.view["pause"] is None
    tomorrow = time.time() + 24 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    under_way.restart()
    assert under_way.view["pause"]["cause"] == "inactivity"


def test_darkness_pauses_it_but_a_shadow_does_not(under_way):
    camera, lit = under_way.camera, under_way.camera.read()
    dark = replace(lit, grey=lit.grey // 20, colour=lit.colour // 20)

    def after(frame, seconds):
        camera.is_live, camera.read = True, lambda: frame
        with under_way.loop.reporting():
            under_way.loop.read_frame()
        return wait(under_way, seconds)

    assert [after(frame, DARK_SECONDS - 1) for frame in (dark, lit, dark, dark)] == [None, None, None, "darkness"]
    assert under_way.view["camera"]["trouble"] is None


def test_a_table_that_is_being_set_up_is_never_paused(running):
    running.session.idle_detector = IdleDetector(clock := Clock())
    running.clock = clock
    assert wait(running, 2 * IDLE_SECONDS) is None


def test_a_finger_records_nothing_until_play_is_carried_on(under_way):
    moment = under_way.view["moment"]
    under_way.act("pause")
    touches = {
        "drag": {"figure": THUG, "to": [9, 9]},
        "leave-at": {"figure": THUG, "to": [9, 9]},
        "handle": {"miniature": THUG, "to": [9, 9]},
        "take-off": {"figure": THUG},
        "accept": {},
    }
    for name, fields in touches.items():
        assert "paused; tap Resume" in under_way.act(name, **fields).json["error"]
    under_way.act("wake")
    assert "paused; tap Carry on" in under_way.act("drag", **touches["drag"]).json["error"]
    assert under_way.view["moment"] == moment
