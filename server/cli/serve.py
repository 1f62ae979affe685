"""The commands that run the tablet's server."""

import shlex
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click
from platformdirs import user_data_path

from engine.play.ruleset import RuleSet
from engine.rulesets import DEFAULT_RULES
from engine.table.pieces import Table
from engine.table.records import InputError
from engine.table.resting import with_elevations
from server.app import App
from server.appliance.watchdog import Watchdog, fault_in
from server.auth import card
from server.auth.addresses import DEFAULT_PORT, addresses
from server.auth.devices import DeviceRegistry
from server.battle.session import Setup
from server.camera.rig import DRAWN, SIMULATED
from server.cli.optics import Command, optics_options, read_optics
from server.cli.options import FILE, warn
from server.cli.rules import first_game_option
from server.collection.file_edits import apply_file_edits
from server.collection.file_links import find_link, fingerprint
from server.demo import demo_kit, opening_layout
from server.formats.files import check_kit, check_table, read
from server.storage.database import DamagedError
from server.storage.setup_settings import OWN_COLLECTION
from server.storage.store import Store
from server.web import create_app, hosting
from server.web.access import AccessPolicy
from vision.cameras.choosing import PiSettings
from vision.kit import Kit
from vision.printing.stock import new_kit

DEFAULT_SIZE = 36, 36

File = tuple[Path, Kit | Table]


@dataclass(frozen=True)
class Hosting:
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


@click.command()
@click.option("--seed", type=click.IntRange(0, 2**48), help="Roll the same dice in every new battle.")
@first_game_option
@hosting_options
def demo(seed: int | None, rules: RuleSet | None, **where: Any) -> None:
    """Try the whole product on a simulated camera."""
    kit = demo_kit()
    setup = Setup(rules, fingerprint(kit), kit, opening_layout, seed)
    _serve(setup, None, SIMULATED, lambda app: app.camera.open(SIMULATED), Hosting(**where), usual_folder="demo")


@click.command()
@click.option(
    "--camera",
    metavar="SOURCE",
    help="picamera, usb:N, a stream's address, a video, a photo or a folder. [default: as picked on the tablet]",
)
@click.option("--kit", "kit_file", type=FILE, help="Which tag is what. [default: the collection made on the tablet]")
@optics_options
@click.option("--focus", type=click.FloatRange(0, 15), help="For picamera: in dioptres. [default: set once, and held]")
@click.option("--mains", type=click.Choice([50, 60]), help="For picamera: the lights' Hz. [default: as in the set-up]")
@click.option("--table", "table_file", type=FILE, help="With no camera: a table file to play on by finger.")
@first_game_option
@hosting_options
@click.option("--shutdown-file", type=FILE, help="Offer Shut down on the tablet, which makes this file.")
def serve(
    camera: str | None,
    kit_file: Path | None,
    lens: Path | None,
    camera_height_mm: float | None,
    focus: float | None,
    mains: int | None,
    table_file: Path | None,
    rules: RuleSet | None,
    **where: Any,
) -> None:
    """Set up your table and play on it, from a tablet."""
    if camera is None and (lens or camera_height_mm):
        raise InputError("--lens and --camera-height-mm describe a camera, so give --camera too")
    if table_file and (camera or kit_file):
        raise InputError("--table is for playing with no camera or kit; give it or them, not both")
    (setup, file), optics = _setup(rules, kit_file, table_file), read_optics(lens, camera_height_mm)

    def open_camera(app: App) -> None:
        """What was asked for here is refused at once. What the tablet picked earlier can be put right there."""
        try:
            app.camera.open(app.camera.source, optics, PiSettings(focus, mains))
        except InputError as problem:
            if camera:
                raise
            warn(f"{problem}; pick a camera in the set-up")
            app.camera.open(None)
        if camera and kit_file and app.camera.loop and not app.camera.loop.camera.is_live:
            app.camera.loop.look()

    _serve(setup, file, DRAWN if table_file else camera, open_camera, Hosting(**where))


def _setup(rules: RuleSet | None, kit_file: Path | None, table_file: Path | None) -> tuple[Setup, File | None]:
    if table_file:
        table = read(table_file, Table)
        check_table(table_file, table, rules or DEFAULT_RULES, warn)
        setup = Setup(rules, fingerprint(table), new_kit(table.size), lambda _: with_elevations(table))
        return setup, (table_file, table)
    if kit_file:
        kit = read(kit_file, Kit)
        check_kit(kit_file, kit, kit.figures, rules or DEFAULT_RULES, warn)
        return Setup(rules, fingerprint(kit), kit), (kit_file, kit)
    return Setup(rules, OWN_COLLECTION, new_kit(DEFAULT_SIZE)), None


def _open_workshop(
    setup: Setup, file: File | None, store: Store, source: str | None, shutdown_file: Path | None
) -> App:
    """Open what is stored for this set-up. If it comes from a file, bring in the edits made to that since."""
    if file is None:
        return App(setup, store, source, shutdown_file)
    link = find_link(store, *file, reserved=[fingerprint(demo_kit())])
    app = App(replace(setup, source=link.source), store, source, shutdown_file)
    apply_file_edits(app, link)
    return app


def _serve(
    setup: Setup,
    file: File | None,
    source: str | None,
    open_camera: Callable[[App], None],
    where: Hosting,
    usual_folder: str = "",
) -> None:
    hosting.share_heaps()
    folder = where.data or user_data_path("tablesight") / usual_folder
    with hosting.listen(where.host, where.port) as listener, closing(Store(folder)) as store:
        if store.notice:
            warn(store.notice)
        try:
            app = _open_workshop(setup, file, store, source, where.shutdown_file)
        except DamagedError:
            store.suspect_damage()
            raise
        host, port = listener.getsockname()[:2]
        access = AccessPolicy(host, port, not where.require_pairing, where.allow_host)
        watchdog = Watchdog(lambda: fault_in(app, host, port))

        def stop() -> None:
            watchdog.stop()
            app.close()

        open_camera(app)
        app.start()
        flask = create_app(app, access)
        _greet(access, folder)
        watchdog.start()
        hosting.run(flask, listener, stop)


def _greet(access: AccessPolicy, folder: Path) -> None:
    """The code is shown only on a terminal, so that it stays out of logs."""
    ways_in = addresses(access.host, access.port)
    code = DeviceRegistry(folder).devices_and_codes.player_code if access.needs_pairing else None
    click.echo(f"Tablesight is at {ways_in[0]}")
    if code and sys.stdout.isatty():
        click.echo(card.for_a_terminal(ways_in, code))
    elif code:
        click.echo(
            f"For the code that pairs a tablet: tablesight pair --data {shlex.quote(str(folder))} --port {access.port}"
        )
    click.echo(f"Everything is kept in {folder}. Press Ctrl+C to stop.")
