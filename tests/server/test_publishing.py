"""Tablets read the battle from snapshots, and are sent only what has changed."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import deepcopy
from importlib import import_module
from itertools import islice
from threading import Event

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.auth.audience import Audience
from server.formats.changes import change_between, compact
from tests.support.app import VEX
from tests.support.changes import with_change
from vision.frames import Frame

named_items = st.lists(st.fixed_dictionaries({"id": st.sampled_from("abcde"), "n": st.integers(2, 3)}), max_size=8)
json_values = st.recursive(
    st.none() | st.integers(2, 4) | st.sampled_from(["a", "a long text, which is worth leaving out"]) | named_items,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyz"), inner, max_size=3),
)


@contextmanager
def listening(running, topic=""):
    """Gives a function that waits for the next event that is no heartbeat, and returns its name and its text."""
    with running.client.get(f"/api/events{topic}") as stream:
        texts = (each.decode() for each in stream.response if each.startswith(b"event") and b"heartbeat\n" not in each)
        yield lambda: [line.partition(": ")[2] for line in next(texts).split("\n")[:2]]


@given(st.tuples(json_values, json_values) | st.tuples(named_items, named_items))
def test_the_changes_between_two_values_turn_one_into_the_other(values):
    old, new = values
    assert with_change(old, json.loads(compact(change_between(old, new)))) == new


def test_a_casualty_does_not_send_the_other_figures_again():
    before = {"list": [{"id": name, "at": [1, 2]} for name in "abcdef"], "by_id": dict.fromkeys("abcdef", "status")}
    after = deepcopy(before)
    del after["list"][1], after["by_id"]["b"]
    after["list"][3]["at"][0] = 5
    assert change_between(before, after) == {"list": [[[1, 1]], {"3": {"at": [[5, 2]]}}], "by_id": {"b": []}}


def test_a_stream_sends_the_whole_view_once_and_then_changes_that_keep_it_true(no_camera):
    with listening(no_camera) as next_event:
        name, whole = next_event()
        assert name == "view"
        no_camera.act("drag", figure=VEX, to=[7, 4])
        name, changes = next_event()
    assert (name, len(changes) < len(whole) / 3) == ("changes", True)
    assert with_change(json.loads(whole), json.loads(changes)) == json.loads(compact(no_camera.view))


def test_while_a_change_is_worked_out_other_tablets_are_answered_and_told(no_camera):
    has_begun, may_end = Event(), Event()

    def think():
        with no_camera.session.acting():
            has_begun.set()
            assert may_end.wait(60)

    paths = "/battle", "/healthz", "/api/table", "/api/forms/options", "/api/backdrop", "/api/views/miniatures"
    with ThreadPoolExecutor(1) as pool, listening(no_camera) as next_event:
        thinking = pool.submit(think)
        assert has_begun.wait(60)
        try:
            assert [next_event()[0] for _ in range(2)] == ["view", "thinking"]
            assert {no_camera.client.get(path).status_code for path in paths} == {200}
        finally:
            may_end.set()
        thinking.result()
        assert next_event()[0] == "changes"


def test_a_page_is_not_left_thinking_about_a_change_that_it_has_been_sent(no_camera, monkeypatch):
    for name in ("THINKING_SECONDS", "HEARTBEAT_SECONDS"):
        monkeypatch.setattr(import_module("server.web.events"), name, 0)
    sent = []

    def listen_before_the_change_ends():
        if not sent:
            with no_camera.client.get("/api/events") as stream:
                sent.extend(each.partition(b"\n")[0] for each in islice(stream.response, 3))

    no_camera.session.on_change(listen_before_the_change_ends)
    with no_camera.session.changing():
        pass
    assert sent[1:] == [b"event: view", b"event: heartbeat"]


def test_a_page_is_told_when_what_it_follows_has_changed(no_camera):
    with listening(no_camera, "/stored") as next_event:
        assert next_event()[0] == "changed"
        no_camera.library.ask("rename", battle=1, name="Ambush")
        assert next_event()[0] == "changed"


@pytest.mark.parametrize("topic", ["camera", "health"])
def test_a_page_of_measurements_is_told_of_new_frames_and_of_nothing_else(fresh, monkeypatch, topic):
    events = import_module("server.web.events")
    monkeypatch.setattr(events, "CHECK_SECONDS", 0)
    monkeypatch.setattr(events, "check_machine", lambda _: [])
    tableless = Frame.of(np.full((120, 160, 3), 128, np.uint8), "grey")
    fresh.show(tableless)
    stream = events._topic_events(fresh.app, events.TOPICS[topic]._replace(seconds=0))
    assert list(filter(None, islice(stream, 10))) == ["event: changed\ndata: \n\n"]
    fresh.show(tableless)
    assert list(filter(None, islice(stream, 10))) == ["event: changed\ndata: \n\n"]


def test_a_topic_that_always_changes_is_throttled(monkeypatch):
    events, clock = import_module("server.web.events"), [0]
    monkeypatch.setattr(events, "monotonic", lambda: clock[0])
    monkeypatch.setattr(events, "sleep", lambda seconds: clock.append(clock.pop() + seconds))
    changes = filter(None, events._topic_events(None, events.Topic(lambda _: object(), seconds=1.5)))
    assert [clock[0] for _ in islice(changes, 3)] == [0, 1.5, 3]


def test_the_backdrop_is_not_sent_again_while_a_move_is_tried(no_camera):
    no_camera.begin(1)
    no_camera.act("drag", figure=VEX, to=[7, 4])
    first = no_camera.client.get("/api/backdrop")
    no_camera.act("drag", figure=VEX, to=[8, 4])
    second = no_camera.client.get("/api/backdrop", headers={"If-None-Match": first.headers["ETag"]})
    assert (bool(first.json["drawings"]), second.status_code) == (True, 304)


def test_a_spectators_view_is_built_only_once_one_has_asked_for_it(no_camera):
    publisher = no_camera.app.publisher
    assert (no_camera.client.get("/api/table").status_code, "spectator" in publisher.latest.views) == (200, False)
    view = publisher.view_for(lambda snapshot: Audience(snapshot.rules, "spectator"))
    assert (view["links"], view["table"]) == ((), no_camera.view["table"])
    no_camera.act("drag", figure=VEX, to=[7, 4])
    assert publisher.latest.views["spectator"]["version"] == no_camera.view["version"]
