"""What pages are pushed, as Server-Sent Events: the battle's view, and word that another page is out of date.

Each stream holds one of the server's threads, and a sleeping tablet may never disconnect. So streams are few
and short, and the oldest gives way to the newest.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from time import monotonic, sleep
from typing import NamedTuple

from flask import Blueprint, Response, request

from engine.play.model_cache import ByIdentity
from server.app import App
from server.appliance.machine import check_machine
from server.auth.devices import Role
from server.battle.views import Json
from server.formats.changes import change_between, compact
from server.web.access import Visitor, visitor

MAX_STREAMS: dict[Role | None, int] = {"player": 10, "spectator": 10}
"""Each role has its own limit, so that a crowd of spectators cannot push the player out."""
HEARTBEAT_SECONDS = 2.0
LIFETIME_SECONDS = 60.0
CHECK_SECONDS = 0.25
THINKING_SECONDS = 0.25
"""The pages are told of a change that takes longer than this, which is nearly always the AI's order."""

Events = Iterator[str | None]
"""A stream's source, which yields None at least every `CHECK_SECONDS` while it has nothing to send."""


class Topic(NamedTuple):
    """Something that a page can follow."""

    state: Callable[[App], object]
    """Returns a value that changes when it does."""
    seconds: float = 0
    """The least time between events, for measurements that change with every frame."""


def _table_state(app: App) -> object:
    return app.publisher.latest.revision, app.settings.edition


def _camera_state(app: App) -> object:
    loop = app.camera.loop
    return _table_state(app), loop and loop.frames_read, app.session.is_resting


def _health_state(app: App) -> object:
    return _camera_state(app), list(check_machine(app.store.folder)), app.maintenance.trouble, app.photographer.trouble


TOPICS = {
    "table": Topic(_table_state),
    "camera": Topic(_camera_state, seconds=0.4),
    "health": Topic(_health_state, seconds=1.5),
    "stored": Topic(lambda app: (app.store.database.changes, app.store.notice, list(app.store.backups.copies))),
    "devices": Topic(lambda app: app.devices.path.exists() and app.devices.path.stat().st_mtime_ns),
}


def events(app: App) -> Blueprint:
    routes = Blueprint("events", __name__, url_prefix="/api/events")
    streams: dict[Role | None, deque[object]] = {role: deque(maxlen=most) for role, most in MAX_STREAMS.items()}

    def stream(
        source: Events, reader: Visitor, role: Role | None, is_disconnected: Callable[[], bool]
    ) -> Iterator[str]:
        token, opened = object(), monotonic()
        last_sent = opened
        streams[role].append(token)
        try:
            yield "retry: 500\n\n"
            while token in streams[role].copy() and monotonic() - opened < LIFETIME_SECONDS:
                if app.session.is_closed or is_disconnected():
                    return
                event = next(source)
                if event or monotonic() - last_sent >= HEARTBEAT_SECONDS:
                    if reader.role != role:
                        return
                    last_sent = monotonic()
                    # Scripts never see comment lines, so the heartbeat is a real event.
                    yield event or _event("heartbeat")
        finally:
            with suppress(ValueError):
                streams[role].remove(token)

    def respond(source: Events) -> Response:
        is_disconnected = request.environ.get("waitress.client_disconnected", lambda: False)
        return Response(stream(source, visitor(), visitor().role, is_disconnected), mimetype="text/event-stream")

    @routes.get("")
    def listen() -> Response:
        return respond(_battle_events(app, visitor()))

    @routes.get(f"/<any({', '.join(TOPICS)}):topic>")
    def follow(topic: str) -> Response:
        return respond(_topic_events(app, TOPICS[topic]))

    return routes


def _battle_events(app: App, reader: Visitor) -> Events:
    """Yield the whole view, and then its changes. It keeps no snapshot, as each holds a camera frame."""

    def is_thinking_since(view: Json) -> bool:
        # A change is published a moment before it ends.
        return app.session.seconds_changing > THINKING_SECONDS and app.session.revision != view["revision"]

    sent, was_thinking = None, False
    while True:
        if (view := ByIdentity(app.publisher.view_for(reader.audience))) != sent:
            yield _view_event(sent, view)
            sent, was_thinking = view, False
        elif not was_thinking and is_thinking_since(view.thing):
            yield _event("thinking")
            was_thinking = True
        else:
            app.publisher.wait_until_after(view.thing["revision"], CHECK_SECONDS)
            yield None


def _topic_events(app: App, topic: Topic) -> Events:
    """Yield `changed` at once, and whenever the topic changes."""
    seen, next_check = object(), monotonic()
    while True:
        if monotonic() >= next_check:
            next_check = monotonic() + topic.seconds
            if (state := topic.state(app)) != seen:
                seen = state
                yield _event("changed")
        sleep(CHECK_SECONDS)
        yield None


@lru_cache(maxsize=8)
def _view_event(old: ByIdentity[Json] | None, new: ByIdentity[Json]) -> str:
    """Write the event that takes a page from one view to the next, once for all the streams that need it."""
    if old:
        return _event("changes", compact(change_between(old.thing, new.thing)))
    return _event("view", compact(new.thing))


def _event(name: str, data: str = "") -> str:
    return f"event: {name}\ndata: {data}\n\n"
