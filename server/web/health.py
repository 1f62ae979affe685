"""`/healthz`, which fails when the pages would."""

import logging

from flask import Blueprint

from server import views
from server.household.register import Register
from server.storage.database import DamagedError
from server.views import Json
from server.workshop.workshop import Workshop

logger = logging.getLogger(__name__)


def health(workshop: Workshop, register: Register) -> Blueprint:
    routes, session = Blueprint("health", __name__), workshop.session

    @routes.get("/healthz")
    def check() -> tuple[Json, int]:
        """Anyone may ask, so the cause of a failure goes only to the server's log."""
        try:
            if register.path.exists():
                register.roll.holder_of("")
            workshop.store.check()
            with session.changed:
                views.live(session)
        except Exception as problem:
            if isinstance(problem, DamagedError):
                # The restart that the watchdog now makes will rebuild the database.
                workshop.store.suspect_damage()
            logger.exception("The health check failed")
            return {"status": "failing"}, 503
        return {"status": "ok"}, 200

    return routes
