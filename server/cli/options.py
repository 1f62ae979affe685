"""The options and warnings that several commands share."""

from pathlib import Path

import click

# Whether a file exists is left to its reader, which explains every failure in the same way.
FILE = click.Path(path_type=Path, readable=False)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)
