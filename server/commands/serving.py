"""The commands that run the tablet's server."""

import ipaddress
import socket
from collections.abc import Callable
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import click
from platformdirs import user_data_path

from calibration.optics import Optics
from engine.play.ruleset import RuleSet
from engine.rulesets import rule_set
from engine.table.pieces import Table
from engine.table.records import InputError, Record
from engine.table.resting import with_elevations
from server import hosting
from server.commands.optics import Command, optics_options, read_optics
from server.commands.options import FILE, rules_option, warn
from server.demo import demo_kit, opening_layout
from server.demo.hand import miniatures_for
from server.files import check_for_play, read, read_table
from server.session import Session, Setup
from server.store import Store
from server.watcher import Watcher
from server.web import create_app
from vision.cameras import Camera
from vision.cameras.choosing import PiSettings, choose_camera
from vision.cameras.simulated import SimulatedCamera
from vision.kit import Kit
from vision.scanner import Scanner
from vision.simulation.rig import overhead

Eyes = Callable[[Table], tuple[Camera, Scanner]]
"""Opens the camera, given the table as the record has it."""


def server_options(command: Command) -> Command:
    host = click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 to let a tablet connect.")
    port = click.option(
        "--port", type=click.IntRange(0, 65535), default=8420, show_default=True, help="0 picks a free one."
    )
    data = click.option(
        "--data", type=FILE, metavar="DIR", help="Where battles are kept. [default: your user data folder]"
    )
    return host(port(data(command)))


@click.command()
@click.option("--seed", type=click.IntRange(0, 2**48), help="Roll the same dice in every new battle.")
@server_options
def demo(seed: int | None, host: str, port: int, data: Path | None) -> None:
    """Try the whole product on a simulated camera."""
    kit = demo_kit()
    pose = overhead(kit.size)

    def eyes(table: Table) -> tuple[Camera, Scanner]:
        return SimulatedCamera(kit, miniatures_for(kit, table), pose), Scanner(kit, Optics(pose.lens))

    setup = Setup(rule_set("five-parsecs"), opening_layout(kit), _fingerprint(kit), seed, _tabs(kit))
    _serve(setup, eyes, host, port, data or user_data_path("tablesight") / "demo")


@click.command()
@click.option("--camera", metavar="SOURCE", help="picamera, usb:N, a stream's address, a video, a photo or a folder.")
@click.option("--kit", "kit_file", type=FILE, help="Which tag is what.")
@optics_options
@click.option("--focus", type=click.FloatRange(0, 15), help="For picamera: in dioptres. [default: set once, and held]")
@click.option(
    "--mains", type=click.Choice([50, 60]), default=50, show_default=True, help="For picamera: the lights' Hz."
)
@click.option("--table", "table_file", type=FILE, help="With no camera: a table file to play on by finger.")
@rules_option
@server_options
def serve(
    camera: str | None,
    kit_file: Path | None,
    lens: Path | None,
    camera_height_mm: float | None,
    focus: float | None,
    mains: int,
    table_file: Path | None,
    rules: RuleSet,
    host: str,
    port: int,
    data: Path | None,
) -> None:
    """Show your table on a tablet, and record the battle."""
    data = data or user_data_path("tablesight")
    if camera is None:
        if kit_file or lens or camera_height_mm:
            raise InputError("--kit and --lens describe what a camera sees, so give --camera too")
        table = read_table(table_file, rules, warn) if table_file else Table(size=(36, 36))
        _serve(Setup(rules, with_elevations(table), _fingerprint(table)), None, host, port, data)
        return
    if table_file:
        raise InputError("--table is for playing with no camera; give it or --camera, not both")
    if not kit_file:
        raise InputError("--camera needs --kit, the file that says which tag is what")
    kit = read(kit_file, Kit)
    check_for_play(kit_file, kit, kit.figures, rules, warn)
    device, optics = choose_camera(camera, read_optics(lens, camera_height_mm), PiSettings(focus, mains))
    eyes = device, Scanner(kit, optics)
    _serve(Setup(rules, kit.empty_table, _fingerprint(kit), tabs=_tabs(kit)), lambda _: eyes, host, port, data)


def _serve(setup: Setup, eyes: Eyes | None, host: str, port: int, data: Path) -> None:
    with hosting.listen(host, port) as listener, closing(Store(data)) as store:
        session = Session(setup, store)
        watcher = Watcher(*eyes(session.game.shown.table), session) if eyes else None
        if watcher:
            watcher.start()

        def stopping() -> None:
            if watcher:
                watcher.stop()
            session.close()

        _greet(listener, store)
        hosting.run(create_app(session), listener, stopping)


def _greet(listener: socket.socket, store: Store) -> None:
    if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        warn("anyone on this network can see the table and change the battle")
    click.echo(f"Tablesight is at {hosting.address_of(listener)}")
    click.echo(f"Battles are kept in {store.path}. Press Ctrl+C to stop.")


def _tabs(kit: Kit) -> dict[str, int]:
    return {figure.id: figure.tags[0].tag for figure in kit.figures if figure.tags}


def _fingerprint(file: Record) -> str:
    """Of what the file says, so that a field that a later release adds does not part it from its battle."""
    return sha256(file.model_dump_json(exclude_unset=True).encode()).hexdigest()
