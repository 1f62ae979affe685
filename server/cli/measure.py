"""Measures a shot between two figures of a table file."""

from pathlib import Path

import click

from engine.play.ruleset import RuleSet
from server.cli.options import FILE, json_option, warn
from server.cli.output import print_result
from server.cli.rules import rules_option
from server.formats.files import about, read_table


@click.command()
@click.argument("table", type=FILE)
@rules_option
@click.option("--from", "source", required=True, metavar="ID", help="The figure that fires.")
@click.option("--to", "target", required=True, metavar="ID", help="Its target.")
@click.option("--weapon", metavar="NAME", help="Any weapon of the game. [default: the firer's first]")
@json_option
def measure(table: Path, rules: RuleSet, source: str, target: str, weapon: str | None, as_json: bool) -> None:
    """Range, sight, cover and the number to roll, from one figure to another."""
    loaded = read_table(table, rules, warn)
    with about(table):
        print_result(rules.measure(loaded, source, target, weapon), as_json)
