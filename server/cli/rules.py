"""The --rules option. It is apart from the other options because it loads every rule set."""

from functools import partial

import click

from engine.rulesets import DEFAULT_RULES, RULE_SETS, rule_set

_option = partial(
    click.option,
    "--rules",
    metavar="|".join(RULE_SETS),
    callback=lambda context, option, name: None if name is None else rule_set(name),
)
rules_option = _option(default=DEFAULT_RULES.name, show_default=True, help="The game.")
first_game_option = _option(help="The game to start with. [default: as picked on the tablet]")
