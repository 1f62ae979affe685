"""Prints what is wrong with this computer, and what to do about it."""

import json
import sys
import textwrap
from pathlib import Path

import click

from server.appliance.doctor import run_checks
from server.auth.addresses import DEFAULT_PORT
from server.cli.data_folder import data_option
from server.cli.options import json_option


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, show_default=True)
@data_option
@json_option
def doctor(port: int, data: Path, as_json: bool) -> None:
    """Check the camera, versions, disk, temperature and throttling. The status is 1 if any needs attention."""
    findings = list(run_checks(data, port))
    if as_json:
        click.echo(json.dumps([finding.model_dump(exclude={"page"}) for finding in findings]))
    for finding in () if as_json else findings:
        click.echo(f"{'!!' if finding.remedy else 'ok'}  {finding.title:12} {finding.reading}")
        if finding.remedy:
            click.echo(textwrap.indent(textwrap.fill(finding.remedy, 80, break_on_hyphens=False), " " * 17))
    sys.exit(int(any(finding.remedy for finding in findings)))
