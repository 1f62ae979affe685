"""Measures a shot between two figures of a table file."""

from pathlib import Path

import click

from engine.play.ruleset import RuleSet
from engine.table.records import InputError
from server.cli.options import FILE, json_option, warn
from server.cli.output import print_result
from server.cli.rules import rules_option
from server.formats.files import about, read_table, writing
from server.pictures.eye_picture import eye_picture

PICTURE_WIDTH = 1000


@click.command()
@click.argument("table", type=FILE)
@rules_option
@click.option("--from", "source", required=True, metavar="ID", help="The figure that fires.")
@click.option("--to", "target", required=True, metavar="ID", help="Its target.")
@click.option("--weapon", metavar="NAME", help="Any weapon of the game. [default: the firer's first]")
@click.option("--picture", type=FILE, metavar="FILE.png", help="Also draw what the firer sees.")
@json_option
def measure(
    table: Path, rules: RuleSet, source: str, target: str, weapon: str | None, picture: Path | None, as_json: bool
) -> None:
    """Range, sight, cover and the number to roll, from one figure to another."""
    if picture and picture.suffix.lower() != ".png":
        raise InputError(f"{picture}: the picture is a PNG, so give it a name that ends in .png")
    loaded = read_table(table, rules, warn)
    with about(table):
        measurement = rules.measure(loaded, source, target, weapon)
    if picture:
        with writing(picture) as file:
            file.write_bytes(eye_picture(measurement.eye_view, PICTURE_WIDTH))
    print_result(measurement, as_json)
