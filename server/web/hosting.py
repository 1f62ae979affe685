"""Opens the port, and serves the app with waitress."""

import errno
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from typing import Any

from flask import Flask
from waitress.server import create_server

from engine.table.records import InputError
from server.appliance.memory import stop_full_collections
from server.storage.uploads import CHUNK_BYTES
from server.web.events import MAX_STREAMS

SPARE_THREADS = 6
MAX_CONNECTIONS = 300
IDLE_SECONDS = 20
"""A connection that has been silent for this long is closed, so that sleeping tablets do not use them all up."""
SWITCH_SECONDS = 0.001
LARGEST_HEADERS = 32_000


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"--host {host}: that name or address is not known") from None
    except OSError as error:
        causes = {
            errno.EADDRINUSE: f"port {port} is already in use; stop what has it, or choose another with --port",
            errno.EADDRNOTAVAIL: f"--host {host}: that is not an address of this computer",
        }
        raise InputError(
            causes.get(error.errno or 0, f"port {port} cannot be opened: {os.strerror(error.errno or 0)}")
        ) from None


def web_server(flask: Flask, listener: socket.socket) -> Any:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    return create_server(
        flask,
        sockets=[listener],
        ident="Tablesight",
        threads=sum(MAX_STREAMS.values()) + SPARE_THREADS,
        channel_request_lookahead=1,
        connection_limit=MAX_CONNECTIONS,
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=IDLE_SECONDS // 4,
        asyncore_use_poll=True,
        max_request_header_size=LARGEST_HEADERS,
        max_request_body_size=CHUNK_BYTES + 1,
    )


def run(flask: Flask, listener: socket.socket, stopping: Callable[[], None]) -> None:
    """Serve until Ctrl+C or SIGTERM. `stopping` must end the event streams, as waitress waits for its threads."""

    def stop(*_: object) -> None:
        stopping()
        raise SystemExit

    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, stop)
    # Requests share the interpreter with the AI, and shorter turns keep them from waiting for it.
    sys.setswitchinterval(SWITCH_SECONDS)
    stop_full_collections()
    web_server(flask, listener).run()
