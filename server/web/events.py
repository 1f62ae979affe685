"""What pages are pushed, as Server-Sent Events: the battle's view, and word that another page is out of date.

Each stream holds one of the server's threads, and a sleeping tablet may never hang up. So streams are few
and short, and the oldest gives way to the newest.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from time import monotonic, sleep

from flask import Blueprint, Response, request

from engine.play.model_cache import ByIdentity
from server.app import App
from server.auth.devices import Role
from server.battle.views import Json
from server.web.access import Visitor, visitor
from server.web.changes import changes_between, compact

MAX_STREAMS: dict[Role | None, int] = {"player": 10, "spectator": 10}
"""Each has its own, so that a crowd of spectators cannot push the player out."""
HEARTBEAT_SECONDS = 2.0
LIFETIME_SECONDS = 60.0
CHECK_SECONDS = 0.25
THINKING_SECONDS = 0.25
"""The pages are told of a change that takes longer than this, which is nearly always the AI's order."""

Events = Iterator[str | None]
"""It yields None at least every `CHECK_SECONDS` while it has nothing to send."""

TOPICS: dict[str, Callable[[App], object]] = {
    "table": lambda app: (app.publisher.latest.revision, app.settings.edition),
    "stored": lambda app: (app.store.database.changes, app.store.notice, list(app.store.backups.copies)),
    "devices": lambda app: app.devices.path.exists() and app.devices.path.stat().st_mtime_ns,
}
"""For each thing that a page can follow, a value that changes when it does."""


def events(app: App) -> Blueprint:
    routes = Blueprint("events", __name__, url_prefix="/api/events")
    streams: dict[Role | None, deque[object]] = {role: deque(maxlen=most) for role, most in MAX_STREAMS.items()}

    def stream(source: Events, reader: Visitor, role: Role | None, has_hung_up: Callable[[], bool]) -> Iterator[str]:
        ticket, opened = object(), monotonic()
        last_sent = opened
        streams[role].append(ticket)
        try:
            yield "retry: 500\n\n"
            while ticket in streams[role].copy() and monotonic() - opened < LIFETIME_SECONDS:
                if app.session.is_closed or has_hung_up():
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
                streams[role].remove(ticket)

    def respond(source: Events) -> Response:
        has_hung_up = request.environ.get("waitress.client_disconnected", lambda: False)
        return Response(stream(source, visitor(), visitor().role, has_hung_up), mimetype="text/event-stream")

    @routes.get("")
    def listen() -> Response:
        return respond(_battle_events(app, visitor()))

    @routes.get(f"/<any({', '.join(TOPICS)}):topic>")
    def follow(topic: str) -> Response:
        return respond(_topic_events(app, topic))

    return routes


def _battle_events(app: App, reader: Visitor) -> Events:
    """Yield the whole view, and then its changes. It keeps no snapshot, as each holds a camera frame."""

    def newest_view() -> ByIdentity[Json]:
        snapshot = app.publisher.latest
        return ByIdentity(snapshot.views[reader.audience(snapshot).role])

    def is_thinking_since(view: Json) -> bool:
        # A change is published a moment before it ends.
        return app.session.seconds_changing > THINKING_SECONDS and app.session.revision != view["revision"]

    sent, was_thinking = None, False
    while True:
        if (view := newest_view()) != sent:
            yield _view_event(sent, view)
            sent, was_thinking = view, False
        elif not was_thinking and is_thinking_since(view.thing):
            yield _event("thinking")
            was_thinking = True
        else:
            app.publisher.wait_until_after(view.thing["revision"], CHECK_SECONDS)
            yield None


def _topic_events(app: App, topic: str) -> Events:
    """Yield `changed` at once, and whenever the topic changes."""
    seen: object = None
    while True:
        if (now := TOPICS[topic](app)) != seen:
            seen = now
            yield _event("changed")
        sleep(CHECK_SECONDS)
        yield None


@lru_cache(maxsize=8)
def _view_event(old: ByIdentity[Json] | None, new: ByIdentity[Json]) -> str:
    """Write the event that takes a page from one view to the next, once for all the streams that need it."""
    if old:
        return _event("changes", compact(changes_between(old.thing, new.thing)))
    return _event("view", compact(new.thing))


def _event(name: str, data: str = "") -> str:
    return f"event: {name}\ndata: {data}\n\n"
