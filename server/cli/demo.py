"""Runs the server on a simulated camera."""

from typing import Any

import click

from engine.play.ruleset import RuleSet
from server.battle.setup import Setup
from server.camera.rig import SIMULATED
from server.cli.launch import HostingOptions, hosting_options, run_server
from server.cli.rules import first_game_option
from server.collection.file_links import fingerprint
from server.demo import demo_kit, opening_layout


@click.command()
@click.option("--seed", type=click.IntRange(0, 2**48), help="Roll the same dice in every new battle.")
@first_game_option
@hosting_options
def demo(seed: int | None, rules: RuleSet | None, **options: Any) -> None:
    """Try the whole product on a simulated camera."""
    kit = demo_kit()
    setup = Setup(rules, fingerprint(kit), kit, opening_layout, seed)
    hosting = HostingOptions(**options)
    run_server(setup, None, SIMULATED, lambda app: app.camera.open(SIMULATED), hosting, default_subfolder="demo")
