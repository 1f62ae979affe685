"""`/healthz`, which fails when the pages would."""

import logging

from flask import Blueprint

from server.app import App
from server.battle.views import Json
from server.storage.database import DamagedError

logger = logging.getLogger(__name__)


def health(app: App) -> Blueprint:
    routes = Blueprint("health", __name__)

    @routes.get("/healthz")
    def check() -> tuple[Json, int]:
        """Anyone may ask, so the cause of a failure goes only to the server's log."""
        try:
            app.devices.check()
            app.store.check()
            app.publisher.check()
        except Exception as problem:
            if isinstance(problem, DamagedError):
                # The restart that the watchdog now makes will rebuild the database.
                app.store.suspect_damage()
            logger.exception("The health check failed")
            return {"status": "failing"}, 503
        return {"status": "ok"}, 200

    return routes
