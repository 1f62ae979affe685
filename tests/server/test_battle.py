"""The battle's record and routes."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.app import THUG, VEX


def looked_up(running, what):
    return running.client.get(f"/api/moments/{running.view['moment']}/{what}").json


def test_a_move_that_is_being_tried_survives_a_restart(running):
    running.begin(1)
    running.move(VEX, 7, 6)
    before = running.view
    running.restart()
    parts = "table", "prompt", "version", "chores"
    assert [running.view[part] for part in parts] == [before[part] for part in parts]


def test_with_no_camera_a_finger_carries_out_the_order_and_a_push_shows_until_play_goes_on(no_camera):
    no_camera.begin(6)
    no_camera.act("drag", figure=THUG, to=no_camera.prompt["ghosts"][0]["at"][:2])
    assert (no_camera.prompt["key"], no_camera.chores) == ("fire", [])
    no_camera.answer("stunned")
    assert no_camera.chores == [f"Move {VEX} onto its ghost."]
    no_camera.answer("pass")
    assert no_camera.chores == []


def test_a_figure_taken_off_as_a_casualty_can_duck(no_camera):
    no_camera.begin(1)
    assert no_camera.view_after("take-off", figure=VEX)["standing"]["result"] == "enemy"
    assert no_camera.view_after("offer", key="ducked")["standing"]["result"] is None


def test_a_stun_marker_set_on_the_tablet_changes_the_order(no_camera):
    no_camera.begin(6)
    assert "stays put" in no_camera.view_after("adjust", figure=THUG, field="stun", value=1)["prompt"]["text"]


def test_the_preview_is_the_order_that_follows(no_camera):
    (line,) = looked_up(no_camera, "preview")["lines"]
    no_camera.begin(6)
    attack = f"the rifle at {VEX}, needing 5+."
    assert line == f'{THUG} moves 4" and fires {attack}'
    assert no_camera.prompt["text"] == f"{THUG}: four inches towards you. Fires {attack}"


def test_the_threat_map_ends_at_the_enemys_range(no_camera):
    no_camera.submit("figure", THUG, weapons=["hand gun"])
    (shading,) = looked_up(no_camera, "threats")["marks"]
    assert shading["rows"][16][:22] == "o" * 19 + "hhh"


def test_what_if_gives_the_cost_and_the_shots_both_ways(no_camera):
    assert looked_up(no_camera, f"what-if?id={VEX}&x=5&y=7")["lines"] == [
        'Getting there takes 3" of 4".',
        f"It hits {THUG} on 5+ with the rifle: 33% hit, 22% casualty.",
        f"{THUG} hits it on 5+ with the rifle: 33% hit, 22% casualty.",
    ]
    assert "In a later turn it hits" in looked_up(no_camera, f"what-if?id={VEX}&x=15&y=7")["lines"][2]
    assert "x: " in looked_up(no_camera, f"what-if?id={VEX}&x=nan&y=7")["error"]


def test_a_double_tap_does_no_harm_and_nor_does_a_tablet_that_missed_an_undo(no_camera):
    version = no_camera.session.version
    assert [no_camera.act("answer", answer="start", version=version).status_code for _ in range(2)] == [200, 409]
    no_camera.act("go-to", moment=0)
    assert no_camera.act("answer", answer="start", version=version).status_code == 409


def test_a_new_battle_leaves_the_old_one_on_disk(no_camera):
    no_camera.act("drag", figure=VEX, to=[6, 12])
    no_camera.act("new-battle")
    no_camera.restart()
    assert no_camera.at(VEX) == [5, 4]
    no_camera.session.close()
    with closing(sqlite3.connect(no_camera.store.path)) as database:
        counts = database.execute("SELECT battle, count(*) FROM entries GROUP BY battle").fetchall()
    assert counts == [(1, 3), (2, 1)]


@pytest.mark.parametrize(
    ("name", "fields", "status", "cause"),
    [
        ("dance", {}, 404, "the commands are"),
        ("answer", {"answer": "done"}, 400, "must be one of: start"),
        ("answer", {"answer": {"figure": "nobody", "at": [1, 1, 0]}}, 400, "not for 'nobody' to move"),
        ("answer", {"answer": {"figure": VEX, "at": [99, 1, 0]}}, 400, "off the table"),
        ("drag", {"figure": "nobody", "to": [1, 1]}, 400, "no figure 'nobody'"),
        ("drag", {"figure": VEX, "to": [float("nan"), 1]}, 400, "NaN"),
        ("adjust", {"figure": VEX, "field": "side", "value": "enemy"}, 400, "cannot be set"),
        ("adjust", {"figure": VEX, "field": "stun", "value": -1}, 400, "stun: it must be at least 0"),
        ("drag", {"figure": VEX, "to": [-3, 4]}, 400, "off the table"),
        ("put-back", {"figure": VEX}, 400, "has not been taken off"),
        ("offer", {"key": "ducked"}, 400, "not on offer"),
        ("handle", {}, 400, "only a simulated table"),
        ("new-battle", {"padding": "x" * 70_000}, 413, "exceeds"),
    ],
)
def test_bad_requests_are_refused_and_change_nothing(no_camera, name, fields, status, cause):
    response = no_camera.act(name, **fields)
    assert (response.status_code, no_camera.view["moment"]) == (status, 1)
    assert cause in response.json["error"]


def test_a_form_from_another_site_cannot_act(no_camera):
    body = f'{{"version": "{no_camera.session.version}"}}'
    assert (
        no_camera.client.post("/api/commands/battle/new-battle", data=body, content_type="text/plain").status_code
        == 415
    )


@pytest.mark.parametrize(("vex_at", "answer", "then"), [(7, [1], "order"), (7, "pass", "order"), (5.3, "pass", "fire")])
def test_a_miniature_that_is_put_where_snap_fire_catches_it_waits_for_the_shot(running, vex_at, answer, then):
    running.move(VEX, 6, vex_at)
    running.begin(1)
    running.answer("pass")
    (caught,) = (each["at"] for each in running.view["drawings"] if each["kind"] == "ghost")
    running.move(THUG, *caught)
    version = running.session.version
    running.loop.read_frame()
    assert (running.prompt["key"], running.session.version, running.chores) == ("snap fire", version, [])
    running.answer(answer)
    assert (caught[1] < 14.5, running.prompt["key"], running.chores) == (True, then, [])
