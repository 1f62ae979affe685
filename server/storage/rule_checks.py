"""Finds stored values that are well formed, but which the rules reject, such as a misspelt weapon."""

from collections.abc import Sequence
from typing import Any

from engine.campaign.state import PLACEHOLDER_TABLE
from engine.campaigns import CAMPAIGNS
from engine.play.game import Game
from engine.play.log import Entry
from engine.play.model_cache import read
from engine.play.thinking import Plans
from engine.rulesets import RULE_SETS
from engine.table.pieces import Table

REJECTED = ValueError, LookupError, TypeError, AttributeError
"""What the rules raise when they meet such a value."""


def battle_opens(game_name: str, start: Table, seed: int, log: Sequence[Entry]) -> bool:
    """Say whether the battle can be put on the table and shown. A game that this release lacks passes."""
    if (rules := RULE_SETS.get(game_name)) is None:
        return True
    try:
        # An order that was still being worked out is left so, as the server must not wait for it to start.
        state = Game(rules.next_step, start, seed, log, narrator=rules, plans=Plans(in_background=True)).state
        rules.standing(state)
        rules.badges(rules.public_state(state).table)
        list(rules.offers(state))
        for figure in state.table.figures:
            list(rules.controls(figure))
    except REJECTED:
        return False
    return True


def campaign_opens(game_name: str, seed: int, log: Sequence[Entry]) -> bool:
    """Say whether the campaign can be played on. A game that this release lacks passes."""
    try:
        if rules := CAMPAIGNS.get(game_name):
            Game(rules.next_step, PLACEHOLDER_TABLE, seed, log)
    except REJECTED:
        return False
    return True


def check_setting(owner: str, name: str, value: dict[str, Any]) -> None:
    """Raise ValidationError if these are a game's options and it rejects them, as every new battle starts with them."""
    if name == "options" and owner in RULE_SETS:
        read(RULE_SETS[owner].options, value)
