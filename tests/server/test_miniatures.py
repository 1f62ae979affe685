"""What comes of moving real miniatures, and what the player is asked to do with them."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tests.support.app import PLACES, SPARE, THUG, VEX


def near(x, y):
    return pytest.approx([x, y], abs=0.03)


def test_noise_records_nothing_and_a_knock_out_of_turn_is_an_adjustment(running):
    running.begin(6)
    moment = running.view["moment"]
    for _ in range(4):
        running.loop.read_frame()
    running.move(VEX, 5.3, 4)
    running.loop.read_frame()
    assert (running.view["moment"], running.at(VEX)) == (moment + 1, near(5.3, 4))
    assert (running.session.game.log[-1].facts[0].kind, running.notes_on(VEX)) == ("adjustment", ())


def test_the_wrong_miniature_is_pointed_out_and_one_tap_asks_for_it_back(running):
    running.begin(6)
    running.move(VEX, 9, 4)
    ((undo,),) = (chore["buttons"] for chore in running.view["chores"])
    running.act(undo["action"], **undo["fields"])
    assert (running.at(VEX), running.chores) == (near(5, 4), [f"Move {VEX} onto its ghost."])


def test_undoing_one_try_asks_for_the_miniature_at_the_one_before(running):
    running.begin(1)
    running.move(VEX, 5, 7)
    running.move(VEX, 8, 4)
    running.act("go-to", moment=running.view["undo"])
    assert (running.at(VEX), running.chores) == (near(5, 7), [f"Move {VEX} onto its ghost."])


def test_a_ghost_too_near_for_the_camera_to_tell_is_confirmed_by_a_tap(running):
    running.move(THUG, 5, 5.3)
    running.begin(6)
    assert (running.prompt["key"], running.prompt["camera_will_notice"]) == ("order", False)


def test_moving_your_own_miniature_starts_its_activation_and_putting_it_back_cancels(running):
    running.begin(1)
    running.move(VEX, 5, 7)
    assert (running.prompt["text"].startswith(f'{VEX} moves 3" and fires'), running.at(VEX)) == (True, near(5, 7))
    running.move(VEX, 5.2, 4)
    assert (running.prompt["key"], running.at(VEX), running.chores) == ("phase", near(5, 4), [])


def test_a_miniature_near_its_ghost_takes_the_ghosts_place(running):
    running.begin(6)
    x, y, _ = running.prompt["ghosts"][0]["at"]
    running.move(THUG, x + 2, y)
    assert (running.prompt["key"], running.chores) == ("order", [])
    running.move(THUG, x + 0.3, y)
    running.loop.read_frame()
    assert (running.prompt["key"], running.at(THUG), running.chores) == ("fire", [x, y], [])


def test_a_push_is_a_ghost_until_the_miniature_follows(running):
    running.begin(1)
    running.answer(f"act:{VEX}", "done")
    running.move(THUG, *running.prompt["ghosts"][0]["at"][:2])
    running.answer("stunned")
    assert running.chores == [f"Move {VEX} onto its ghost."]
    (x, y), moment = running.at(VEX), running.view["moment"]
    running.move(VEX, x + 0.3, y)
    assert (running.chores, running.at(VEX), running.view["moment"]) == ([], [x, y], moment)


def test_a_casualty_is_named_until_it_is_lifted_off(running):
    running.begin(1)
    running.answer(f"act:{VEX}", "casualty")
    running.loop.read_frame()
    assert running.chores == [f"Take {THUG} off the table."]
    running.answer("settle")
    assert running.chores == [f"Take {THUG} off the table."]
    running.lift(THUG)
    assert running.chores == []


def test_undo_shows_where_miniatures_go_back_to_and_redo_survives_that(running):
    running.begin(1)
    start = running.view["moment"]
    running.move(VEX, 5, 7)
    running.answer("casualty")
    running.lift(THUG)
    running.act("go-to", moment=start)
    running.loop.read_frame()
    assert running.chores == [f"Move {VEX} onto its ghost.", f"Put {THUG} on the table, where shown."]
    running.lay_out(PLACES)
    assert (running.chores, running.view["moment"]) == ([], start)
    running.restart()
    assert running.view_after("go-to", moment=10**6)["standing"]["result"] == "player"


def test_what_shifted_while_the_server_was_off_can_be_put_back_or_left(running):
    running.begin(1)
    running.camera.put(VEX, (8, 4))
    running.restart()
    ((leave,),) = (chore["buttons"] for chore in running.view["chores"])
    assert running.at(VEX) == near(5, 4)
    running.act(leave["action"], **leave["fields"])
    assert (running.at(VEX), running.chores) == (near(8, 4), [])


def test_whichever_spare_is_put_on_a_ghost_becomes_that_enemy(running):
    running.submit("quick-battle", crew="the figures on the table", opposition="Gang", enemies=2)
    assert "Any spare tagged miniature" in running.chores[0]
    first, second = (running.at(f"enemy-{number}") for number in (1, 2))
    running.lay_out(PLACES | {SPARE: (first[0], first[1] - 0.4), THUG: (10, 10)})
    assert (running.view["tabs"], [spare["id"] for spare in running.view["spares"]]) == (
        {VEX: 10, "enemy-1": 12},
        [THUG],
    )
    running.move(THUG, *second)
    assert (running.view["tabs"]["enemy-2"], running.at("enemy-1"), running.chores) == (11, first, [])


def test_in_mid_battle_a_spare_joins_only_when_asked(running):
    running.begin(1)
    running.lay_out(PLACES | {SPARE: (10, 17)})
    assert len(running.view["figures"]) == 2
    running.act("enlist", miniature=SPARE)
    assert running.at(SPARE) == near(10, 17)


def test_a_figure_that_vanishes_at_a_door_is_asked_about_and_stays_playable(running):
    running.lay_out(PLACES | {"bunker": (9, 4)})
    running.begin(1)
    running.lift(VEX)
    (question,) = running.view["chores"]
    assert question["text"] == f"{VEX} has vanished. Is it inside the bunker?"
    assert [button["label"] for button in question["buttons"]] == ["Ground floor", "Floor 1"]
    running.act("drag", **question["buttons"][0]["fields"])
    assert (running.prompt["text"].startswith(f'{VEX} moves 3.6" through a door'), running.chores) == (True, [])
    upstairs, _ = running.view["figures"][VEX]["storeys"]
    running.act("drag", **upstairs["fields"])
    assert running.session.game.shown.table.figure(VEX).elevation == pytest.approx(2, abs=0.01)


def test_a_hidden_figure_is_held_and_marked(running):
    running.lift(VEX)
    figures = running.client.get("/api/table").json["figures"]
    assert [(figure["id"], figure["seen"]) for figure in figures] == [(VEX, False), (THUG, True)]
    assert running.at(VEX) == near(5, 4)


def test_a_finger_moves_a_figure_only_while_the_camera_cannot(running):
    running.begin(6)
    running.session.camera_state.camera = SimpleNamespace(label="A real camera")
    assert "move the miniature itself" in running.act("drag", figure=VEX, to=[8, 4]).json["error"]
    running.session.report_camera_failure("unplugged")
    running.act("drag", figure=VEX, to=[8, 4])
    assert (running.at(VEX), running.view["camera"]["trouble"], running.view["chores"][1:]) == ([8, 4], "unplugged", ())
    running.loop.read_frame()
    assert (running.chores[-1], running.view["camera"]["trouble"]) == (f"Move {VEX} onto its ghost.", None)


def test_moved_terrain_is_recorded_and_undoing_that_asks_for_it_back(running):
    running.lay_out(PLACES | {"tower-50": (14, 14)})
    assert running.view["news"][-1]["text"] == "The tower-50 has been moved."
    assert running.view["table"]["terrain"][0]["outline"][0] == near(12, 12)
    running.act("go-to", moment=running.view["undo"])
    running.loop.read_frame()
    assert running.chores == ["Move the tower-50 onto its outline."]


def test_a_figure_taken_off_stays_off_until_put_back(running):
    running.act("take-off", figure=VEX)
    running.move(VEX, 8, 4)
    assert list(running.view["figures"]) == [THUG]
    running.act("put-back", figure=VEX)
    assert running.at(VEX) == near(5, 4)


def test_the_close_up_is_of_that_miniature(running):
    def middle(miniature):
        jpeg = running.client.get(f"/api/miniature.jpg?id={miniature}").data
        blue, _, red = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)[76:116, 76:116].mean(axis=(0, 1))
        return "blue" if blue > red else "red"

    assert [middle(VEX), middle(THUG)] == ["blue", "red"]
    assert running.client.get(f"/api/miniature.jpg?id={SPARE}").status_code == 404
