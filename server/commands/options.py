"""What several commands share."""

from pathlib import Path

import click

from engine.rulesets import RULE_SETS, rule_set

# Whether a file exists is left to its reader, which explains every failure in one voice.
FILE = click.Path(path_type=Path, readable=False)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
rules_option = click.option(
    "--rules",
    default="five-parsecs",
    show_default=True,
    metavar="|".join(RULE_SETS),
    callback=lambda context, option, name: rule_set(name),
    help="The game.",
)


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)
