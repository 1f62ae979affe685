"""Lists the tags in a photo."""

import json
import math
from pathlib import Path

import click

from server.cli.options import FILE, json_option
from vision.frames import read_photo
from vision.reading.anywhere import read_anywhere
from vision.reading.codes import dictionary_name


@click.command()
@click.argument("photo", type=FILE)
@click.option("--dictionary", required=True, metavar="NAME", help="One of OpenCV's, such as DICT_4X4_250.")
@json_option
def tags(photo: Path, dictionary: str, as_json: bool) -> None:
    """List the tags in a photo, to check a print or a camera."""
    name = dictionary_name(dictionary)
    found = read_anywhere(read_photo(photo).grey, name)
    if as_json:
        click.echo(json.dumps([{"tag": seen.tag, "corners": seen.corners.round(2).tolist()} for seen in found]))
        return
    click.echo(f"{photo}: {len(found)} tags of {name}")
    for seen in found:
        (x, y), width = seen.corners.mean(axis=0), math.dist(*seen.corners[:2])
        click.echo(f"  {seen.tag:4} at {x:.0f}, {y:.0f}, {width:.0f} pixels wide")
