"""The commands that run the tablet's server."""

import ipaddress
import socket
from collections.abc import Callable
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import click
from platformdirs import user_data_path

from engine.play.ruleset import RuleSet
from engine.rulesets import rule_set
from engine.table.records import InputError, Record
from engine.table.resting import with_elevations
from server import hosting
from server.commands.optics import Command, optics_options, read_optics
from server.commands.options import FILE, rules_option, warn
from server.demo import demo_kit, opening_layout
from server.files import check_for_play, read, read_table
from server.session import Setup
from server.storage.database import DamagedError
from server.storage.store import Store
from server.web import create_app
from server.workshop.rig import DRAWN, SIMULATED
from server.workshop.workshop import OWN_COLLECTION, Workshop
from vision.cameras.choosing import PiSettings
from vision.kit import Kit
from vision.printing.stock import new_kit

USUAL_SIZE = 36, 36


def server_options(command: Command) -> Command:
    host = click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 to let a tablet connect.")
    port = click.option(
        "--port", type=click.IntRange(0, 65535), default=8420, show_default=True, help="0 picks a free one."
    )
    data = click.option(
        "--data",
        type=FILE,
        metavar="DIR",
        help="Where the collection and battles are kept. [default: your user data folder]",
    )
    return host(port(data(command)))


@click.command()
@click.option("--seed", type=click.IntRange(0, 2**48), help="Roll the same dice in every new battle.")
@server_options
def demo(seed: int | None, host: str, port: int, data: Path | None) -> None:
    """Try the whole product on a simulated camera."""
    kit = demo_kit()
    setup = Setup(rule_set("five-parsecs"), _fingerprint(kit), kit, opening_layout, seed)
    _serve(
        setup,
        SIMULATED,
        lambda workshop: workshop.open(SIMULATED),
        host,
        port,
        data or user_data_path("tablesight") / "demo",
    )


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
@rules_option
@server_options
def serve(
    camera: str | None,
    kit_file: Path | None,
    lens: Path | None,
    camera_height_mm: float | None,
    focus: float | None,
    mains: int | None,
    table_file: Path | None,
    rules: RuleSet,
    host: str,
    port: int,
    data: Path | None,
) -> None:
    """Set up your table and play on it, from a tablet."""
    if camera is None and (lens or camera_height_mm):
        raise InputError("--lens and --camera-height-mm describe a camera, so give --camera too")
    if table_file and (camera or kit_file):
        raise InputError("--table is for playing with no camera or kit; give it or them, not both")
    setup, optics = _setup(rules, kit_file, table_file), read_optics(lens, camera_height_mm)

    def open_camera(workshop: Workshop) -> None:
        """What was asked for here is refused at once. What the tablet picked earlier can be put right there."""
        try:
            workshop.open(workshop.source, optics, PiSettings(focus, mains))
        except InputError as problem:
            if camera:
                raise
            warn(f"{problem}; pick a camera in the set-up")
            workshop.open(None)
        if camera and kit_file and workshop.watcher and not workshop.watcher.camera.is_live:
            workshop.watcher.look()

    _serve(setup, DRAWN if table_file else camera, open_camera, host, port, data or user_data_path("tablesight"))


def _setup(rules: RuleSet, kit_file: Path | None, table_file: Path | None) -> Setup:
    if table_file:
        table = read_table(table_file, rules, warn)
        return Setup(rules, _fingerprint(table), new_kit(table.size), lambda _: with_elevations(table))
    if kit_file:
        kit = read(kit_file, Kit)
        check_for_play(kit_file, kit, kit.figures, rules, warn)
        return Setup(rules, _fingerprint(kit), kit)
    return Setup(rules, OWN_COLLECTION, new_kit(USUAL_SIZE))


def _serve(
    setup: Setup, source: str | None, open_camera: Callable[[Workshop], None], host: str, port: int, data: Path
) -> None:
    with hosting.listen(host, port) as listener, closing(Store(data)) as store:
        if store.notice:
            warn(store.notice)
        try:
            workshop = Workshop(setup, store, source)
        except DamagedError:
            store.suspect_damage()
            raise
        open_camera(workshop)
        workshop.start()
        _greet(listener, store)
        hosting.run(create_app(workshop), listener, workshop.close)


def _greet(listener: socket.socket, store: Store) -> None:
    if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        warn("anyone on this network can see the table and change anything")
    click.echo(f"Tablesight is at {hosting.address_of(listener)}")
    click.echo(f"Everything is kept in {store.folder}. Press Ctrl+C to stop.")


def _fingerprint(file: Record) -> str:
    """Of what the file says, so that a field that a later release adds does not part it from its battle."""
    return sha256(file.model_dump_json(exclude_unset=True).encode()).hexdigest()
