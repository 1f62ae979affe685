"""Works out the solo AI's next order on a table file."""

from pathlib import Path

import click

from engine.play.dice import run_with_seeded_dice
from engine.play.ruleset import RuleSet
from server.cli.options import FILE, json_option, warn
from server.cli.output import print_result
from server.cli.rules import rules_option
from server.formats.files import about, read_table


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
        print_result(run_with_seeded_dice(rules.order(loaded, actor), seed), as_json)
