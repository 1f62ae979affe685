"""Starts the server, for `serve` and `demo`."""

import shlex
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import click
from platformdirs import user_data_path

from engine.table.pieces import Table
from server.app import App
from server.appliance.memory import limit_heaps
from server.appliance.watchdog import Watchdog, fault_in
from server.auth import card
from server.auth.addresses import DEFAULT_PORT, addresses
from server.auth.devices import DeviceRegistry
from server.battle.setup import Setup
from server.cli.optics import Command
from server.cli.options import FILE, warn
from server.collection.file_edits import apply_file_edits
from server.collection.file_links import find_link, fingerprint
from server.demo import demo_kit
from server.storage.database import DamagedError
from server.storage.store import Store
from server.web import create_app, hosting
from server.web.access import AccessPolicy
from vision.kit import Kit

SetupFile = tuple[Path, Kit | Table]


@dataclass(frozen=True)
class HostingOptions:
    host: str
    port: int
    data: Path | None
    require_pairing: bool
    allow_host: tuple[str, ...]
    shutdown_file: Path | None = None


def hosting_options(command: Command) -> Command:
    for option in (
        click.option("--allow-host", multiple=True, metavar="NAME", help="Answer to this name too."),
        click.option("--require-pairing", is_flag=True, help="Even of a browser on this computer."),
        click.option("--data", type=FILE, metavar="DIR", help="Where all is kept. [default: your user data folder]"),
        click.option(
            "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True, help="0 picks one."
        ),
        click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 to let a tablet connect."),
    ):
        command = option(command)
    return command


def _open_app(
    setup: Setup, file: SetupFile | None, store: Store, source: str | None, shutdown_file: Path | None
) -> App:
    """Open what is stored for this set-up. If it comes from a file, bring in the edits made to that since."""
    if file is None:
        return App(setup, store, source, shutdown_file, thinks_in_background=True)
    link = find_link(store, *file, reserved=[fingerprint(demo_kit())])
    app = App(replace(setup, source=link.source), store, source, shutdown_file, thinks_in_background=True)
    apply_file_edits(app, link)
    return app


def run_server(
    setup: Setup,
    file: SetupFile | None,
    source: str | None,
    open_camera: Callable[[App], None],
    options: HostingOptions,
    default_subfolder: str = "",
) -> None:
    limit_heaps()
    folder = options.data or user_data_path("tablesight") / default_subfolder
    with hosting.listen(options.host, options.port) as listener, closing(Store(folder)) as store:
        try:
            app = _open_app(setup, file, store, source, options.shutdown_file)
        except DamagedError:
            store.suspect_damage()
            raise
        finally:
            if store.notice:
                warn(store.notice)
        host, port = listener.getsockname()[:2]
        access = AccessPolicy(host, port, not options.require_pairing, options.allow_host)
        watchdog = Watchdog(lambda: fault_in(app, host, port))

        def stop() -> None:
            watchdog.stop()
            app.close()

        open_camera(app)
        app.start()
        flask = create_app(app, access)
        _print_addresses(access, folder)
        watchdog.start()
        hosting.run(flask, listener, stop)


def _print_addresses(access: AccessPolicy, folder: Path) -> None:
    """Print the server's address. The pairing code is shown only on a terminal, so that it stays out of logs."""
    urls = addresses(access.host, access.port)
    code = DeviceRegistry(folder).devices_and_codes.player_code if access.needs_pairing else None
    click.echo(f"Tablesight is at {urls[0]}")
    if code and sys.stdout.isatty():
        click.echo(card.for_a_terminal(urls, code))
    elif code:
        command = f"tablesight pair --data {shlex.quote(str(folder))} --port {access.port}"
        click.echo(f"For the code that pairs a tablet: {command}")
    click.echo(f"Everything is kept in {folder}. Press Ctrl+C to stop.")
