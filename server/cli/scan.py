"""Turns photos into table files."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from time import perf_counter

import click

from calibration.optics import Optics
from engine.table.records import InputError, Position
from server.camera.unread import explained_refusal, unread_warnings
from server.cli.optics import optics_options, read_optics
from server.cli.options import FILE, json_option, warn
from server.formats.files import read, warn_of_misspellings, with_vehicles_sized
from vision.cameras.photos import photos_in
from vision.diagnosis.examination import unread_tags
from vision.footprints import BareTable
from vision.footprints.covering import flattened
from vision.frames import Frame, read_photo
from vision.kit import Kit
from vision.observations import Evidence, Observation, Observations, TerrainObservation
from vision.scanner import Scan, Scanner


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
    kit = with_vehicles_sized(read(kit_file, Kit), None)
    warn_of_misspellings(kit_file, kit, warn)
    optics = read_optics(lens, camera_height_mm)
    scanner, bare = Scanner(kit, optics), _bare_table(empty, kit, optics) if empty else None
    for path in (photo for source in photos for photo in photos_in(source)):
        frame = read_photo(path)
        started = perf_counter()
        result = _scanned(scanner, frame, kit)
        found = result.observations
        if bare:
            proposals = {each.id: each for each in bare.proposals(frame, result.pose, found)}
            found = replace(found, terrain={**found.terrain, **proposals})
        scan_ms = round(1000 * (perf_counter() - started), 1)
        causes = unread_warnings(unread_tags(frame, kit, result))
        for warning in (*result.warnings, *result.height_offers, *causes):
            warn(f"{path}: {warning}")
        if kit.pieces and not (causes or result.observations.miniatures or result.observations.terrain):
            warn(f"{path}: none of the kit's pieces is in view; is {kit_file} the right kit?")
        if as_json:
            click.echo(json.dumps(found.table_file(kit) | {"scan_ms": scan_ms, "accuracy": asdict(result.accuracy)}))
        else:
            click.echo(f"{listing(str(path), found)}\n{result.accuracy}")


def _scanned(scanner: Scanner, frame: Frame, kit: Kit) -> Scan:
    try:
        return scanner.scan(frame)
    except InputError as refusal:
        raise explained_refusal(refusal, frame, kit) from None


def _bare_table(path: Path, kit: Kit, optics: Optics) -> BareTable:
    frame = read_photo(path)
    return BareTable(flattened(frame, _scanned(Scanner(kit, optics), frame, kit).pose, kit.size), kit)


def listing(title: str, found: Observations) -> str:
    lines = [f"{title}: {len(found.miniatures)} figures, {len(found.terrain)} terrain pieces"]
    lines += [_line(each.miniature.label, each.position, each) for each in found.miniatures.values()]
    lines += [
        _line(each.piece.label, (*each.piece.pose[0], each.piece.elevation), each) for each in found.terrain.values()
    ]
    return "\n".join(lines)


def _line(label: str, position: Position, observation: Observation) -> str:
    x, y, z = position
    notes = [f'{z:g}" up'] if z else []
    if not observation.is_seen:
        notes.append("lifted off" if observation.is_lifted else "hidden")
    if isinstance(observation, TerrainObservation) and observation.evidence is Evidence.PICTURE:
        notes.append(f"no tag, perhaps {observation.piece.kind}")
    return f"  {label:<20} {x:6.2f} {y:6.2f}  {', '.join(notes)}".rstrip()
