"""Listening on a port, under waitress."""

import errno
import logging
import os
import signal
import socket
from collections.abc import Callable

from flask import Flask
from waitress.server import create_server

from engine.table.records import InputError
from server.web import LARGEST_REQUEST
from server.web.events import MOST_STREAMS
from vision.frames import LARGEST_FILE

SPARE_THREADS = 6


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


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def run(app: Flask, listener: socket.socket, stopping: Callable[[], None]) -> None:
    """Until Ctrl+C or SIGTERM. `stopping` must end the event streams, as waitress waits for its threads."""

    def stop(*_: object) -> None:
        stopping()
        raise SystemExit

    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, stop)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        app,
        sockets=[listener],
        threads=MOST_STREAMS + SPARE_THREADS,
        channel_request_lookahead=1,
        max_request_body_size=LARGEST_FILE + LARGEST_REQUEST,
    )
    server.run()
