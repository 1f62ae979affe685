"""Runs each command from a page once, however often it arrives.

A page names a command with an `Idempotency-Key` header, and uses that name again when it has had no answer.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from threading import Lock
from typing import Any

from flask import Flask, Response, make_response, request

HEADER = "Idempotency-Key"
MAX_REMEMBERED = 64


@dataclass
class _Outcome:
    lock: Lock = field(default_factory=Lock)
    response: Response | None = None


def run_commands_once(flask: Flask) -> None:
    """Wrap every POST route. A repeat waits for the first and gets its response; one that failed is run again."""
    outcome_of, lookup = lru_cache(MAX_REMEMBERED)(lambda _: _Outcome()), Lock()

    def once(route: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(route)
        def run(**arguments: object) -> Any:
            if HEADER not in request.headers:
                return route(**arguments)
            with lookup:
                # The cookies are part of the name, so that no device is sent the response that was made for another.
                outcome = outcome_of((request.path, request.headers[HEADER], request.headers.get("Cookie")))
            with outcome.lock:
                first = outcome.response = outcome.response or make_response(route(**arguments))
            return Response(first.get_data(), first.status, first.headers.copy())

        return run

    for endpoint in {rule.endpoint for rule in flask.url_map.iter_rules() if "POST" in (rule.methods or ())}:
        flask.view_functions[endpoint] = once(flask.view_functions[endpoint])
