"""Plays a recording from the Health page through the tracker."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from engine.table.records import InputError
from server.camera.unread import explained_refusal, unread_warnings
from server.cli.options import FILE, json_option, warn
from server.cli.scan import listing
from server.formats.camera_recording import read_recording
from server.formats.files import about
from vision.diagnosis.examination import unread_tags
from vision.recording.history import played
from vision.scanner import Scanner

LEFT_OUT = "the table was not found, so the picture was left out of the recording"


@click.command()
@click.argument("recording", type=FILE)
@json_option
def playback(recording: Path, as_json: bool) -> None:
    """Play a recording from the Health page, and print a table for each frame, as scan does."""
    circumstances, frames = read_recording(recording)
    kit = circumstances.kit
    results = played(frames, Scanner(kit, circumstances.optics), circumstances.terrain)
    with about(recording):
        for kept, (frame, result) in zip(frames, results, strict=True):
            is_last, is_left_out = kept is frames[-1], not any(kept.tiles)
            if is_left_out and isinstance(result, InputError) and is_last:
                raise InputError(f"{frame.name}: {LEFT_OUT}; save it again with Use the whole picture")
            if isinstance(result, InputError):
                if is_last:
                    raise explained_refusal(result, frame, kit)
                warn(f"{frame.name}: {LEFT_OUT}" if is_left_out else str(result))
                continue
            causes = unread_warnings(unread_tags(frame, kit, result)) if is_last and not is_left_out else []
            for warning in [LEFT_OUT] if is_left_out else [*result.warnings, *result.height_offers, *causes]:
                warn(f"{frame.name}: {warning}")
            if as_json:
                fields = {"taken": kept.taken, "accuracy": asdict(result.accuracy)}
                click.echo(json.dumps(result.observations.table_file(kit) | fields))
            else:
                when = "" if kept.taken is None else f", at {kept.taken:.2f} s"
                click.echo(listing(f"{frame.name}{when}", result.observations))
