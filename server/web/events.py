"""The live view, as Server-Sent Events.

Each stream holds one of the server's threads, and a sleeping tablet may never hang up. So streams are few
and short, and the oldest gives way to the newest. Every stream starts with the whole view.
"""

import json
from collections import deque
from collections.abc import Callable, Iterator
from time import monotonic

from flask import Blueprint, Response, request

from server.auth.devices import Role
from server.battle import views
from server.battle.session import BattleSession
from server.web.access import Visitor, visitor

MAX_STREAMS: dict[Role | None, int] = {"player": 10, "spectator": 10}
"""Each has its own, so that a crowd of spectators cannot push the player out."""
HEARTBEAT_SECONDS = 2.0
LIFETIME_SECONDS = 60.0


def events(session: BattleSession) -> Blueprint:
    routes = Blueprint("events", __name__)
    streams: dict[Role | None, deque[object]] = {role: deque(maxlen=most) for role, most in MAX_STREAMS.items()}

    def stream(watcher: Visitor, role: Role | None, has_hung_up: Callable[[], bool]) -> Iterator[str]:
        open_streams = streams[role]
        ticket, shown, deadline = object(), None, monotonic() + LIFETIME_SECONDS
        with session.changed:
            open_streams.append(ticket)
            session.changed.notify_all()

        def is_wanted() -> bool:
            return ticket in open_streams and not session.closed

        try:
            yield "retry: 500\n\n"
            while monotonic() < deadline and not has_hung_up():
                with session.changed:
                    if session.revision == shown and is_wanted():
                        session.changed.wait(HEARTBEAT_SECONDS)
                    if not is_wanted():
                        return
                    view = views.live(session, watcher.audience(session)) if session.revision != shown else None
                    shown = session.revision
                if watcher.role != role:
                    return
                # Scripts never see comment lines, so the heartbeat is a real event.
                yield f"event: view\ndata: {json.dumps(view)}\n\n" if view else "event: heartbeat\ndata:\n\n"
        finally:
            with session.changed:
                if ticket in open_streams:
                    open_streams.remove(ticket)

    @routes.get("/api/events")
    def listen() -> Response:
        has_hung_up = request.environ.get("waitress.client_disconnected", lambda: False)
        return Response(stream(visitor(), visitor().role, has_hung_up), mimetype="text/event-stream")

    return routes
