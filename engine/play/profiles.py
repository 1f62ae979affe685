"""A miniature's profile in each game."""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import ValidationError

from engine.play.ruleset import RuleSet
from engine.table.pieces import Miniature

Piece = TypeVar("Piece", bound=Miniature)


def can_play(miniature: Miniature, rules: RuleSet) -> bool:
    try:
        rules.check(miniature)
    except ValidationError:
        return False
    return True


def as_played(miniature: Piece, rules: RuleSet) -> Piece:
    """One collection serves every game. A miniature with another game's profile has this one's basic profile."""
    if can_play(miniature, rules):
        return miniature
    return miniature.model_validate({key: each for key, each in miniature.as_json().items() if key not in rules.fields})


def crew_of(collection: Iterable[Miniature], rules: RuleSet) -> tuple[Miniature, ...]:
    """The player's side of a collection, as this game plays it."""
    return tuple(as_played(each, rules) for each in collection if each.side == "player")
