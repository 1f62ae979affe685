"""Choosing the game. It is apart from the other options because it loads every rule set."""

import click

from engine.rulesets import RULE_SETS, rule_set

rules_option = click.option(
    "--rules",
    default="five-parsecs",
    show_default=True,
    metavar="|".join(RULE_SETS),
    callback=lambda context, option, name: rule_set(name),
    help="The game.",
)
