"""Questions about a table file."""

from pathlib import Path

import click

from engine.play.dice import roll_through
from engine.play.ruleset import Measurement, Order, RuleSet
from server.cli.options import FILE, json_option, warn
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
        _show(rules.measure(loaded, source, target, weapon), as_json)


@click.command("next")
@click.argument("table", type=FILE)
@rules_option
@click.option("--actor", metavar="ID", help="The figure to act. [default: whoever is next]")
@click.option("--seed", type=int, default=0, show_default=True, help="For the dice that break ties.")
@json_option
def next_order(table: Path, rules: RuleSet, actor: str | None, seed: int, as_json: bool) -> None:
    """What the solo AI does next."""
    loaded = read_table(table, rules, warn)
    with about(table):
        _show(roll_through(rules.order(loaded, actor), seed), as_json)


def _show(result: Measurement | Order, as_json: bool) -> None:
    if as_json:
        click.echo(result.model_dump_json())
        return
    moves = result.moves if isinstance(result, Order) else ()
    ends = [f"{move.figure} ends at {move.path[-1][0]:.1f}, {move.path[-1][1]:.1f}." for move in moves]
    click.echo("\n  ".join([result.summary, *result.reasons, *ends]))
