"""Calibrates a lens from photos."""

import json
import re
from pathlib import Path

import click

from calibration.boards import Board
from calibration.fitting import fit_lens
from calibration.lens import CalibrationError
from engine.table.records import InputError
from server.cli.options import FILE, json_option, warn
from server.formats.files import write
from vision.cameras.photos import photos_in
from vision.frames import read_photo
from vision.reading.codes import code_count, dictionary

GOOD_COVERAGE = 0.5


@click.group()
def calibrate() -> None:
    """Measure a camera."""


@calibrate.command()
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True, type=FILE)
@click.option("--squares", required=True, metavar="7x5", help="The board's squares, across and down.")
@click.option("--square-mm", required=True, type=float, help="The side of a square.")
@click.option("--marker-mm", required=True, type=float, help="The side of a marker.")
@click.option("--dictionary", "codes", required=True, metavar="NAME", help="Such as DICT_5X5_100.")
@click.option("--out", required=True, type=FILE, help="The lens file to write.")
@json_option
def lens(
    photos: tuple[Path, ...], squares: str, square_mm: float, marker_mm: float, codes: str, out: Path, as_json: bool
) -> None:
    """Calibrate a lens from photos of a ChArUco board."""
    board = _board(squares, square_mm, marker_mm, codes)
    paths = [photo for source in photos for photo in photos_in(source)]
    if out.resolve() in {path.resolve() for path in paths}:
        raise InputError(f"{out}: --out would overwrite one of the photos")
    views, size = [], None
    for path in paths:
        frame = read_photo(path)
        if frame.size != (size := size or frame.size):
            raise InputError("{}: it is {}x{}, and the photos before it are {}x{}".format(path, *frame.size, *size))
        views.append(board.find(frame.grey))
    try:
        fit = fit_lens(views, frame.size)
    except CalibrationError as problem:
        raise InputError(f"{out} was not written: {problem}") from None

    report = [
        {"photo": path.name, "left_out" if isinstance(verdict, str) else "rms_px": verdict}
        for path, verdict in zip(paths, fit.verdicts, strict=True)
    ]
    quality = {"coverage": round(fit.coverage, 3), "focal_doubt": round(fit.focal_doubt, 5), "views": report}
    contents = fit.lens.model_dump() | quality
    write(out, json.dumps(contents, indent=2).encode() + b"\n")
    if as_json:
        click.echo(json.dumps(contents))
    else:
        for path, verdict in zip(paths, fit.verdicts, strict=True):
            click.echo(f"{path.name}: {f'left out, {verdict}' if isinstance(verdict, str) else f'{verdict:.2f} px'}")
        if fit.lens.distortion_model == "fisheye":
            click.echo("It is a fisheye lens.")
        click.echo(
            f"Focal length {fit.lens.focal_px:.0f} px, give or take {fit.focal_doubt:.2%}. "
            f"Error {fit.lens.rms_px:.2f} px. The board reached {fit.coverage:.0%} of the picture. Wrote {out}."
        )
    if fit.coverage < GOOD_COVERAGE:
        warn("the board reached under half of the picture; photos with it near the edges and corners would help")


def _board(squares: str, square_mm: float, marker_mm: float, codes: str) -> Board:
    match = re.fullmatch(r"\s*([0-9]{1,2})\s*[xX\N{MULTIPLICATION SIGN}]\s*([0-9]{1,2})\s*", squares)
    if not match or min(across := int(match[1]), down := int(match[2])) < 3:
        raise InputError(f"--squares {squares}: give the squares across and down, such as 7x5, and at least 3 of each")
    if not 0 < marker_mm < square_mm <= 1000:
        raise InputError("--marker-mm must be above 0 and less than --square-mm")
    if across * down // 2 > code_count(codes):
        raise InputError(f"a {across}x{down} board needs more markers than {codes} has")
    return Board((across, down), square_mm, marker_mm, dictionary(codes))
