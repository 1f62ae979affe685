"""What comes of moving real miniatures, and what the player is asked to do with them."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tests.evenings import PLACES, SPARE, THUG, VEX


def near(x, y):
    return pytest.approx([x, y], abs=0.03)


def test_noise_records_nothing_and_a_knock_out_of_turn_is_an_adjustment(evening):
    evening.begin(6)
    moment = evening.view["moment"]
    for _ in range(4):
        evening.watcher.look()
    evening.move(VEX, 5.3, 4)
    evening.watcher.look()
    assert (evening.view["moment"], evening.at(VEX)) == (moment + 1, near(5.3, 4))
    assert (evening.session.game.log[-1].facts[0].kind, evening.view["badges"][VEX]) == ("adjustment", ())


def test_the_wrong_miniature_is_pointed_out_and_one_tap_asks_for_it_back(evening):
    evening.begin(6)
    evening.move(VEX, 9, 4)
    ((undo,),) = (chore["buttons"] for chore in evening.view["chores"])
    evening.act(undo["action"], **undo["fields"])
    assert (evening.at(VEX), evening.chores) == (near(5, 4), [f"Move {VEX} onto its ghost."])


def test_undoing_one_try_asks_for_the_miniature_at_the_one_before(evening):
    evening.begin(1)
    evening.move(VEX, 5, 7)
    evening.move(VEX, 8, 4)
    evening.act("go-to", moment=evening.view["undo"])
    assert (evening.at(VEX), evening.chores) == (near(5, 7), [f"Move {VEX} onto its ghost."])


def test_a_ghost_too_near_for_the_camera_to_tell_is_confirmed_by_a_tap(evening):
    evening.move(THUG, 5, 5.3)
    evening.begin(6)
    assert (evening.prompt["key"], evening.prompt["camera_will_notice"]) == ("order", False)


def test_moving_your_own_miniature_starts_its_activation_and_putting_it_back_cancels(evening):
    evening.begin(1)
    evening.move(VEX, 5, 7)
    assert (evening.prompt["text"].startswith(f'{VEX} moves 3" and fires'), evening.at(VEX)) == (True, near(5, 7))
    evening.move(VEX, 5.2, 4)
    assert (evening.prompt["key"], evening.at(VEX), evening.chores) == ("phase", near(5, 4), [])


def test_a_miniature_near_its_ghost_takes_the_ghosts_place(evening):
    evening.begin(6)
    x, y, _ = evening.prompt["ghosts"][0]["at"]
    evening.move(THUG, x + 2, y)
    assert (evening.prompt["key"], evening.chores) == ("order", [])
    evening.move(THUG, x + 0.3, y)
    evening.watcher.look()
    assert (evening.prompt["key"], evening.at(THUG), evening.chores) == ("fire", [x, y], [])


def test_a_push_is_a_ghost_until_the_miniature_follows(evening):
    evening.begin(1)
    evening.answer(f"act:{VEX}", "done")
    evening.move(THUG, *evening.prompt["ghosts"][0]["at"][:2])
    evening.answer("stunned")
    assert evening.chores == [f"Move {VEX} onto its ghost."]
    (x, y), moment = evening.at(VEX), evening.view["moment"]
    evening.move(VEX, x + 0.3, y)
    assert (evening.chores, evening.at(VEX), evening.view["moment"]) == ([], [x, y], moment)


def test_a_casualty_is_named_until_it_is_lifted_off(evening):
    evening.begin(1)
    evening.answer(f"act:{VEX}", "casualty")
    evening.watcher.look()
    assert evening.chores == [f"Take {THUG} off the table."]
    evening.answer("settle")
    assert evening.chores == [f"Take {THUG} off the table."]
    evening.lift(THUG)
    assert evening.chores == []


def test_undo_shows_where_miniatures_go_back_to_and_redo_survives_that(evening):
    evening.begin(1)
    start = evening.view["moment"]
    evening.move(VEX, 5, 7)
    evening.answer("casualty")
    evening.lift(THUG)
    evening.act("go-to", moment=start)
    evening.watcher.look()
    assert evening.chores == [f"Move {VEX} onto its ghost.", f"Put {THUG} on the table, where shown."]
    evening.lay_out(PLACES)
    assert (evening.chores, evening.view["moment"]) == ([], start)
    evening.restart()
    assert evening.act("go-to", moment=10**6).json["standing"]["result"] == "player"


def test_what_shifted_while_the_server_was_off_can_be_put_back_or_left(evening):
    evening.begin(1)
    evening.camera.put(VEX, (8, 4))
    evening.restart()
    ((leave,),) = (chore["buttons"] for chore in evening.view["chores"])
    assert evening.at(VEX) == near(5, 4)
    evening.act(leave["action"], **leave["fields"])
    assert (evening.at(VEX), evening.chores) == (near(8, 4), [])


def test_whichever_spare_is_put_on_a_ghost_becomes_that_enemy(evening):
    evening.file("quick-battle", crew="the figures on the table", opposition="Gang", enemies=2)
    assert "Any spare tagged miniature" in evening.chores[0]
    first, second = (evening.at(f"enemy-{number}") for number in (1, 2))
    evening.lay_out(PLACES | {SPARE: (first[0], first[1] - 0.4), THUG: (10, 10)})
    assert (evening.view["tabs"], [spare["id"] for spare in evening.view["spares"]]) == (
        {VEX: 10, "enemy-1": 12},
        [THUG],
    )
    evening.move(THUG, *second)
    assert (evening.view["tabs"]["enemy-2"], evening.at("enemy-1"), evening.chores) == (11, first, [])


def test_in_mid_battle_a_spare_joins_only_when_asked(evening):
    evening.begin(1)
    evening.lay_out(PLACES | {SPARE: (10, 17)})
    assert len(evening.view["figures"]) == 2
    evening.act("enlist", miniature=SPARE)
    assert evening.at(SPARE) == near(10, 17)


def test_a_figure_that_vanishes_at_a_door_is_asked_about_and_stays_playable(evening):
    evening.lay_out(PLACES | {"bunker": (9, 4)})
    evening.begin(1)
    evening.lift(VEX)
    (question,) = evening.view["chores"]
    assert question["text"] == f"{VEX} has vanished. Is it inside the bunker?"
    assert [button["label"] for button in question["buttons"]] == ["Ground floor", "Floor 1"]
    evening.act("drag", **question["buttons"][0]["fields"])
    assert (evening.prompt["text"].startswith(f'{VEX} moves 3.6" through a door'), evening.chores) == (True, [])
    upstairs, _ = evening.view["figures"][VEX]["storeys"]
    evening.act("drag", **upstairs["fields"])
    assert evening.session.game.shown.table.figure(VEX).elevation == pytest.approx(2, abs=0.01)


def test_a_hidden_figure_is_held_and_marked(evening):
    evening.lift(VEX)
    figures = evening.client.get("/api/table").json["figures"]
    assert [(figure["id"], figure["seen"]) for figure in figures] == [(VEX, False), (THUG, True)]
    assert evening.at(VEX) == near(5, 4)


def test_a_finger_moves_a_figure_only_while_the_camera_cannot(evening):
    evening.begin(6)
    evening.session.eye.camera = SimpleNamespace(label="A real camera")
    assert "move the miniature itself" in evening.act("drag", figure=VEX, to=[8, 4]).json["error"]
    evening.session.report("unplugged")
    evening.act("drag", figure=VEX, to=[8, 4])
    assert (evening.at(VEX), evening.view["camera"]["trouble"], evening.view["chores"][1:]) == ([8, 4], "unplugged", [])
    evening.watcher.look()
    assert (evening.chores[-1], evening.view["camera"]["trouble"]) == (f"Move {VEX} onto its ghost.", None)


def test_moved_terrain_is_recorded_and_undoing_that_asks_for_it_back(evening):
    evening.lay_out(PLACES | {"tower-50": (14, 14)})
    assert evening.view["news"][-1] == "The tower-50 has been moved."
    assert evening.view["table"]["terrain"][0]["outline"][0] == near(12, 12)
    evening.act("go-to", moment=evening.view["undo"])
    evening.watcher.look()
    assert evening.chores == ["Move the tower-50 onto its outline."]


def test_a_figure_taken_off_stays_off_until_put_back(evening):
    evening.act("take-off", figure=VEX)
    evening.move(VEX, 8, 4)
    assert list(evening.view["figures"]) == [THUG]
    evening.act("put-back", figure=VEX)
    assert evening.at(VEX) == near(5, 4)


def test_the_close_up_is_of_that_miniature(evening):
    def middle(miniature):
        jpeg = evening.client.get(f"/api/miniature.jpg?id={miniature}").data
        blue, _, red = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)[76:116, 76:116].mean(axis=(0, 1))
        return "blue" if blue > red else "red"

    assert [middle(VEX), middle(THUG)] == ["blue", "red"]
    assert evening.client.get(f"/api/miniature.jpg?id={SPARE}").status_code == 404
