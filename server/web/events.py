"""The live view, as Server-Sent Events.

Each stream holds one of the server's threads, and a sleeping tablet may never hang up. So streams are few
and short, and the oldest gives way to the newest. A stream starts with the whole view, and then sends its changes.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from time import monotonic

from flask import Blueprint, Response, request

from engine.play.reading import Same
from server.app import App
from server.auth.devices import Role
from server.battle.views import Json
from server.web.access import Visitor, visitor
from server.web.changes import changes_between, compact

MAX_STREAMS: dict[Role | None, int] = {"player": 10, "spectator": 10}
"""Each has its own, so that a crowd of spectators cannot push the player out."""
HEARTBEAT_SECONDS = 2.0
LIFETIME_SECONDS = 60.0
THINKING_SECONDS = 0.25
"""The pages are told of a change that takes longer than this, which is nearly always the AI's order."""


def events(app: App) -> Blueprint:
    routes, session, publisher = Blueprint("events", __name__), app.session, app.publisher
    streams: dict[Role | None, deque[object]] = {role: deque(maxlen=most) for role, most in MAX_STREAMS.items()}

    def messages(reader: Visitor, role: Role | None, is_open: Callable[[], bool]) -> Iterator[str]:
        snapshot, was_thinking, last_sent = None, False, monotonic()
        sent: Same[Json] | None = None
        while is_open():
            message = None
            if (newest := publisher.latest) is not snapshot:
                view = Same(newest.views[reader.audience(newest).role])
                message, snapshot, sent, was_thinking = _message_for(sent, view), newest, view, False
            elif not was_thinking and session.seconds_changing > THINKING_SECONDS:
                message, was_thinking = _event("thinking"), True
            elif monotonic() - last_sent >= HEARTBEAT_SECONDS:
                # Scripts never see comment lines, so the heartbeat is a real event.
                message = _event("heartbeat")
            if message:
                if reader.role != role:
                    return
                last_sent = monotonic()
                yield message
            publisher.wait_for_newer(snapshot, THINKING_SECONDS)

    def stream(reader: Visitor, role: Role | None, has_hung_up: Callable[[], bool]) -> Iterator[str]:
        ticket, deadline = object(), monotonic() + LIFETIME_SECONDS
        streams[role].append(ticket)

        def is_open() -> bool:
            return (
                ticket in streams[role].copy() and monotonic() < deadline and not (session.is_closed or has_hung_up())
            )

        try:
            yield "retry: 500\n\n"
            yield from messages(reader, role, is_open)
        finally:
            with suppress(ValueError):
                streams[role].remove(ticket)

    @routes.get("/api/events")
    def listen() -> Response:
        has_hung_up = request.environ.get("waitress.client_disconnected", lambda: False)
        return Response(stream(visitor(), visitor().role, has_hung_up), mimetype="text/event-stream")

    return routes


@lru_cache(maxsize=8)
def _message_for(old: Same[Json] | None, new: Same[Json]) -> str:
    """Write the event that takes a page from one view to the next, once for all the streams that need it."""
    if old:
        return _event("changes", compact(changes_between(old.thing, new.thing)))
    return _event("view", compact(new.thing))


def _event(name: str, data: str = "") -> str:
    return f"event: {name}\ndata: {data}\n\n"
