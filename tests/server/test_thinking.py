"""Whatever is done while the AI thinks, on real threads and with its planner held up."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.five_parsecs.ai import orders
from engine.play.asks import obvious_answer
from engine.play.thinking import Thought
from server.battle import thinker
from server.battle.plan_cache import MAX_PLANS, PlanCache
from server.battle.session import ORDER_FAILED
from tests.support.app import THUG, VEX, RunningApp
from tests.support.held_planner import Planner, ThinkingApp
from tests.support.servers import eventually


@pytest.fixture
def planner(monkeypatch):
    monkeypatch.setattr(orders, "choose_move", planner := Planner())
    monkeypatch.setattr(thinker, "QUIET_SECONDS", 600)
    yield planner
    planner.finish()


@pytest.fixture
def waiting(tmp_path, planner):
    """The next answer, a 6 for the player's reaction, leaves the enemy to act."""
    running = ThinkingApp(tmp_path)
    running.answer("start")
    yield running
    running.app.close()


@pytest.fixture
def thinking(waiting, planner):
    with ThreadPoolExecutor(1) as pool:
        waiting.tapped_at = waiting.session.version
        waiting.tap = pool.submit(waiting.act, "answer", answer=[6])
        eventually(lambda: planner.threads and waiting.prompt["text"] == "Thinking…")
        yield waiting
        planner.may_run.set()
        assert waiting.tap.result().status_code == 200


def log_of(running):
    return [entry.model_dump_json() for entry in running.store.battles.latest("five-parsecs", "test").history]


@pytest.fixture
def usual_log(tmp_path, planner):
    planner.may_run.set()
    plain = RunningApp(tmp_path / "plain")
    plain.begin(6)
    log = log_of(plain)
    plain.app.close()
    planner.may_run.clear()
    planner.threads.clear()
    return log


def test_the_players_own_result_is_shown_first_and_the_tap_is_answered_with_the_order(usual_log, thinking, planner):
    assert any("6" in item["text"] for item in thinking.view["news"])
    eventually(lambda: thinking.session.seconds_changing == 0)
    assert thinking.client.get("/healthz").status_code == 200
    planner.finish()
    assert thinking.tap.result().json["version"] == thinking.view["version"]
    assert (thinking.prompt["key"], planner.threads, log_of(thinking)) == ("order", ["thinker"], usual_log)


def test_a_double_tap_and_an_edit_are_refused_at_once(thinking):
    assert "table changed" in thinking.act("answer", answer=[6], version=thinking.tapped_at).json["error"]
    assert "AI is thinking" in thinking.act("take-off", figure=THUG).json["error"]


def test_an_undo_drops_the_order_and_a_redo_brings_it_back(usual_log, thinking, planner):
    before = thinking.view_after("go-to", moment=thinking.view["undo"])
    assert (bool(before["prompt"]["dice"]), thinking.tap.result().status_code) == (True, 200)
    planner.finish()
    assert thinking.view["version"] == before["version"]
    assert thinking.view_after("go-to", moment=before["redo"])["prompt"]["key"] == "order"
    assert (len(planner.threads), log_of(thinking)) == (1, usual_log)


def test_an_undo_that_is_tapped_just_as_the_order_comes_works_once(thinking, planner):
    seen = thinking.view
    planner.finish()
    assert thinking.act("answer", answer="overrule", version=seen["version"]).status_code == 409
    taps = [thinking.act("go-to", moment=seen["undo"], version=seen["version"]).status_code for _ in range(2)]
    assert (taps, bool(thinking.prompt["dice"])) == ([200, 409], True)


def test_a_pause_holds_and_the_order_is_there_afterwards(thinking, planner):
    assert thinking.view_after("pause")["pause"]
    planner.finish()
    assert thinking.view["pause"]
    assert thinking.view_after("carry-on")["prompt"]["key"] == "order"


def test_the_order_goes_to_no_other_game_and_is_there_on_coming_back(usual_log, thinking, planner):
    other = thinking.view_after("change-game", rules="fubar")
    planner.finish()
    assert thinking.view["version"] == other["version"]
    thinking.view_after("change-game", rules="five-parsecs")
    assert (thinking.prompt["key"], log_of(thinking)) == ("order", usual_log)


def test_the_camera_goes_on_and_what_it_saw_is_recorded_afterwards(thinking, planner):
    frame = thinking.view["camera"]["frame"]
    thinking.move(VEX, 9, 4)
    assert thinking.view["camera"]["frame"] == frame + 1
    assert thinking.app.publisher.latest.camera.miniatures[VEX].at[0] == pytest.approx(9, abs=0.1)
    planner.finish()
    assert (thinking.at(VEX), thinking.prompt["key"]) == (pytest.approx([9, 4], abs=0.1), "order")
    assert planner.threads == ["thinker", "thinker"]


def test_two_miniatures_moved_in_one_frame_are_both_recorded_while_the_order_is_revised(thinking, planner):
    planner.finish()
    planner.may_run.clear()
    thinking.lay_out(thinking.places | {VEX: (9, 4), THUG: (3, 18)})
    assert thinking.prompt["text"] == "Thinking…"
    planner.finish()
    assert thinking.session.game.shown.table.figure(THUG).at == pytest.approx((3, 18), abs=0.1)
    assert (thinking.at(VEX), set(planner.threads)) == (pytest.approx([9, 4], abs=0.1), {"thinker"})


def test_a_restart_keeps_the_answer_and_thinks_again(usual_log, thinking, planner):
    thinking.restart()
    assert thinking.prompt["text"] == "Thinking…"
    planner.finish()
    assert (thinking.prompt["key"], log_of(thinking)) == ("order", usual_log)


def test_when_the_ai_fails_the_answer_is_taken_back_and_the_player_is_told(thinking, planner):
    planner.fails = True
    planner.finish()
    assert (thinking.view["notice"], bool(thinking.prompt["dice"])) == (ORDER_FAILED, True)
    assert len(planner.threads) == 1
    planner.fails = False
    assert (thinking.view_after("answer", answer=[6])["notice"], thinking.prompt["key"]) == (None, "order")


def test_the_order_is_worked_out_while_the_player_is_busy_and_nothing_of_it_shows(waiting, planner, monkeypatch):
    monkeypatch.setattr(thinker, "QUIET_SECONDS", 0)
    waiting.answer([1])
    waiting.move(VEX, 6, 4)
    seen = waiting.view["version"], log_of(waiting)
    planner.may_run.set()
    eventually(lambda: not waiting.app.thinker._fork)
    assert (waiting.view["version"], log_of(waiting)) == seen
    while waiting.prompt["figure"] != THUG:
        waiting.answer(obvious_answer(waiting.session.game.ask))
    assert set(planner.threads) == {"look-ahead"}


def test_nothing_is_worked_out_ahead_in_a_pause(waiting):
    waiting.answer([1])
    assert waiting.app.thinker._fork
    waiting.view_after("pause")
    assert not waiting.app.thinker._fork


def test_a_page_is_answered_without_waiting_for_the_order(waiting):
    assert waiting.act("answer", answer=[6], waits_for_order=False).json["version"].endswith(".thinking")


@pytest.mark.parametrize("by_changing_game", [True, False])
def test_a_reopened_battles_order_is_worked_out_once_and_outside_the_lock(waiting, planner, by_changing_game):
    planner.may_run.set()
    waiting.answer([6])
    battle, seconds_locked = waiting.session.battle_id, []
    waiting.view_after("change-game", rules="fubar")
    waiting.session.plans._plans.clear()
    planner.on_call = lambda: seconds_locked.append(waiting.session.seconds_changing)
    if by_changing_game:
        waiting.act("change-game", rules="five-parsecs")
    else:
        waiting.client.post("/api/commands/library/resume", json={"battle": battle})
    assert (waiting.prompt["key"], seconds_locked) == ("order", [0])


def test_guesses_do_not_push_out_the_plan_that_is_in_use():
    plans, in_use = PlanCache(in_background=True), Thought(question=("in use",), work=object)
    plan = plans.result(in_use)
    guesses = [Thought(question=(number,), work=object) for number in range(MAX_PLANS)]
    for guess in guesses:
        plans.result(guess)
        assert plans.result(in_use) is plan
    assert [plans.is_ready(each) for each in guesses[:2]] == [False, True]


def test_looking_ahead_keeps_to_its_share_of_the_time_however_long_it_was_idle():
    now = 0
    budget, rests = thinker.TimeBudget(lambda: now), []
    now = 10_000
    for _ in range(5):
        now += 5
        budget.spend(5)
        rests.append(budget.seconds_to_rest)
        now += rests[-1]
    assert rests == pytest.approx([0, 0, 0, 20, 20])
