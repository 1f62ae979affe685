"""Runs the server on a camera, a photo or a table file."""

from pathlib import Path
from typing import Any

import click

from engine.play.ruleset import RuleSet
from engine.rulesets import DEFAULT_RULES
from engine.table.pieces import Table
from engine.table.records import InputError
from engine.table.resting import with_elevations
from server.app import App
from server.battle.setup import Setup
from server.camera.rig import DRAWN
from server.camera.unread import explained_refusal
from server.cli.launch import HostingOptions, SetupFile, hosting_options, run_server
from server.cli.optics import optics_options, read_optics
from server.cli.options import FILE, warn
from server.cli.rules import first_game_option
from server.collection.file_links import fingerprint
from server.formats.files import check_kit, check_table, read, with_vehicles_sized
from server.storage.setup_settings import OWN_COLLECTION
from vision.cameras.choosing import CameraSettings
from vision.kit import Kit
from vision.printing.stock import new_kit

DEFAULT_SIZE = 36, 36


@click.command()
@click.option(
    "--camera",
    metavar="SOURCE",
    help="picamera, usb:N, usb:NAME, a stream's address, a video, a photo or a folder. [default: as in the set-up]",
)
@click.option("--kit", "kit_file", type=FILE, help="Which tag is what. [default: the collection made on the tablet]")
@optics_options
@click.option("--focus", type=click.FloatRange(0, 15), help="For picamera: in dioptres. [default: found, and saved]")
@click.option("--mains", type=click.Choice([50, 60]), help="The lights' frequency in Hz. [default: as in the set-up]")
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
    **options: Any,
) -> None:
    """Set up your table and play on it, from a tablet."""
    if camera is None and (lens or camera_height_mm):
        raise InputError("--lens and --camera-height-mm describe a camera, so give --camera too")
    if table_file and (camera or kit_file):
        raise InputError("--table is for playing with no camera or kit; give it or them, not both")
    (setup, file), optics = _setup(rules, kit_file, table_file), read_optics(lens, camera_height_mm)

    def open_camera(app: App) -> None:
        """Open the camera. A failure is fatal for --camera, and only a warning for one picked on the tablet."""
        dioptres = focus if (app.camera.source or "").strip().lower() == "picamera" else None
        try:
            app.camera.open(app.camera.source, optics, CameraSettings(dioptres, mains))
        except InputError as problem:
            if camera:
                raise
            warn(f"{problem}; pick a camera in the set-up")
            app.camera.open(None)
        if camera and kit_file and (loop := app.camera.loop) and not loop.camera.is_live:
            try:
                loop.read_frame()
            except InputError as refusal:
                raise (explained_refusal(refusal, loop.frame, app.collection.kit) if loop.frame else refusal) from None

    run_server(setup, file, DRAWN if table_file else camera, open_camera, HostingOptions(**options))


def _setup(rules: RuleSet | None, kit_file: Path | None, table_file: Path | None) -> tuple[Setup, SetupFile | None]:
    if table_file:
        table = read(table_file, Table)
        check_table(table_file, table, rules or DEFAULT_RULES, warn)
        start = with_elevations(with_vehicles_sized(table, rules))
        setup = Setup(rules, fingerprint(table), new_kit(table.size), lambda _: start)
        return setup, (table_file, table)
    if kit_file:
        kit = read(kit_file, Kit)
        check_kit(kit_file, kit, kit.figures, rules or DEFAULT_RULES, warn)
        return Setup(rules, fingerprint(kit), with_vehicles_sized(kit, rules)), (kit_file, kit)
    return Setup(rules, OWN_COLLECTION, new_kit(DEFAULT_SIZE)), None
