"""Gives a vehicle whose base was never stated the hull and height of its profile."""

from collections.abc import Iterable, Sequence
from typing import Any

from engine.play.profiles import Piece, as_played, can_play
from engine.play.ruleset import RuleSet
from engine.table.pieces import Miniature, Unit

ORDINARY = Miniature(id="trooper", side="player").body


def hull_of(miniature: Miniature, units: Sequence[Unit], games: Iterable[RuleSet]) -> dict[str, Any]:
    """Return the base and height that the first game to play it as a vehicle gives it, or nothing."""
    played = ((game, as_played(miniature, game)) for game in games if can_play(miniature, game))
    by_id = {unit.id: unit for unit in units}
    hulls = (game.hull(each, by_id.get(each.unit or each.id)) for game, each in played)
    return next(filter(None, hulls), {})


def with_hulls(figures: Iterable[Piece], units: Sequence[Unit], games: Sequence[RuleSet]) -> tuple[Piece, ...]:
    """Fill in what a file left out. What has been stored states every base, and so stays as it is."""

    def sized(figure: Piece) -> Piece:
        given = figure.model_fields_set
        hull = {} if "base_mm" in given else hull_of(figure, units, games)
        return figure.model_copy(update={field: value for field, value in hull.items() if field not in given})

    return tuple(map(sized, figures))
