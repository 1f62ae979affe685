"""Photos to table files."""

import json
from dataclasses import asdict
from pathlib import Path
from time import perf_counter

import click

from calibration.optics import Optics
from engine.table.pieces import Figure, Table
from engine.table.terrain import Terrain
from server.cli.optics import optics_options, read_optics
from server.cli.options import FILE, json_option, warn
from server.formats.files import read, warn_of_misspellings
from vision.cameras.photos import photos_in
from vision.footprints import BareTable
from vision.footprints.covering import flattened
from vision.frames import read_photo
from vision.kit import Kit
from vision.scanner import Scanner


@click.command()
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True, type=FILE)
@click.option("--kit", "kit_file", required=True, type=FILE, help="Which tag is what.")
@optics_options
@click.option("--empty", type=FILE, help="A photo of the bare table, to find terrain that has no tag.")
@json_option
def scan(
    photos: tuple[Path, ...],
    kit_file: Path,
    lens: Path | None,
    camera_height_mm: float | None,
    empty: Path | None,
    as_json: bool,
) -> None:
    """Turn overhead photos into tables. Several photos, or a folder, are one camera's frames in order."""
    kit = read(kit_file, Kit)
    warn_of_misspellings(kit_file, kit, warn)
    optics = read_optics(lens, camera_height_mm)
    scanner, bare = Scanner(kit, optics), _bare_table(empty, kit, optics) if empty else None
    for path in (photo for source in photos for photo in photos_in(source)):
        frame = read_photo(path)
        started = perf_counter()
        result = scanner.scan(frame)
        table = result.table
        if bare:
            table = table.model_copy(update={"terrain": (*table.terrain, *bare.proposals(frame, result.pose, table))})
        scan_ms = round(1000 * (perf_counter() - started), 1)
        for warning in result.warnings:
            warn(f"{path}: {warning}")
        if kit.pieces and not (result.table.figures or result.table.terrain):
            warn(f"{path}: none of the kit's pieces is in view; is {kit_file} the right kit?")
        if as_json:
            click.echo(json.dumps(table.as_json() | {"scan_ms": scan_ms, "accuracy": asdict(result.trust)}))
        else:
            click.echo(f"{_listing(path, table)}\n{result.trust}")


def _bare_table(path: Path, kit: Kit, optics: Optics) -> BareTable:
    frame = read_photo(path)
    return BareTable(flattened(frame, Scanner(kit, optics).scan(frame).pose, kit.size), kit)


def _listing(path: Path, table: Table) -> str:
    lines = [f"{path}: {len(table.figures)} figures, {len(table.terrain)} terrain pieces"]
    pieces: list[Figure | Terrain] = [*table.figures, *table.terrain]
    for piece in pieces:
        x, y = piece.as_json()["at"]
        notes = [f'{piece.elevation:g}" up'] * bool(piece.elevation) + [
            "lifted off" if piece.extras["lifted"] else "hidden"
        ] * (not piece.extras["seen"])
        notes += (
            [f"no tag, perhaps {piece.kind}"]
            if isinstance(piece, Terrain) and piece.extras.get("tagged") is False
            else []
        )
        lines.append(f"  {piece.label:<20} {x:6.2f} {y:6.2f}  {', '.join(notes)}".rstrip())
    return "\n".join(lines)
