"""Turns what the camera sees into the game's terms.

The camera reports miniatures, and the game has figures. A miniature that has been put somewhere new either
answers the order that was waiting for it, or is recorded as a move.
"""

import math
from collections.abc import Iterator

from engine.play.asks import Place
from engine.play.facts import Add, Fact, Move
from engine.play.game import Game
from engine.play.ruleset import RuleSet
from engine.play.wording import inches
from engine.table.features import SAME_LEVEL
from engine.table.pieces import Figure, Table
from engine.table.records import Position
from engine.table.terrain import Terrain

ON_THE_GHOST = 0.5
"""Hands are not exact. A miniature this near its ghost takes the ghost's place, with the cover that was meant."""
TERRAIN_SHIFT = 0.1


class Reconciler:
    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self._dealt_with: dict[str, tuple[Position, float]] = {}

    def reconcile(self, game: Game, seen: Table) -> None:
        facts: list[Fact] = [*_terrain_changes(game.state.table, seen)]
        figures = {figure.miniature: figure for figure in game.state.table.figures}
        out_of_play = {figure.miniature for figure in game.state.removed}
        arrival = None
        for miniature in seen.figures:
            if not miniature.extras["seen"] or miniature.id in out_of_play:
                continue
            place, figure = _position(miniature), figures.get(miniature.id)
            before, self._dealt_with[miniature.id] = self._dealt_with.get(miniature.id), (place, miniature.heading)
            if figure is None:
                bound = Figure.model_validate(_unseen(miniature) | {"miniature": miniature.id})
                facts.append(Add(figure=bound, text=f"{bound.label} is on the table."))
            elif (
                before == (place, miniature.heading)
                or (before is None and _is_near(place, _position(figure)))
                or (before and figure.base.is_round and math.dist(before[0], place) < 0.05)
            ):
                continue
            elif ghost := reached_ghost(game, figure, place):
                arrival = ghost
            else:
                facts += self.moving(figure, place, miniature)
        if facts:
            game.edit(facts)
        if arrival:
            game.answer(list(arrival))

    def moving(self, figure: Figure, place: Position, miniature: Figure | None = None) -> list[Fact]:
        start = _position(figure)
        distance, rise = math.dist(start[:2], place[:2]), place[2] - start[2]
        climb = f" and {inches(abs(rise))} {'up' if rise > 0 else 'down'}" * (abs(rise) > SAME_LEVEL)
        text = (
            f"{figure.label} moves {inches(distance)}{climb}."
            if distance >= 0.05 or climb
            else f"{figure.label} turns."
        )
        seen = {"heading": miniature.heading, "uncertainty": miniature.uncertainty} if miniature else {}
        move = Move(figure=figure.id, path=(start, place), text=text, **seen)
        return [move, *(self._rules.after_moving(figure) if distance > ON_THE_GHOST else ())]

    def forget(self, miniature: str | None) -> None:
        """After its figure was moved by finger: when it is next seen, judge it against the figure's new place."""
        self._dealt_with.pop(miniature or "", None)


def reached_ghost(game: Game, figure: Figure, place: Position) -> Position | None:
    ask = game.ask
    return ask.at if isinstance(ask, Place) and ask.figure == figure.id and _is_near(place, ask.at) else None


def _terrain_changes(table: Table, seen: Table) -> Iterator[Add]:
    known = {piece.id: piece for piece in table.terrain}
    for piece in seen.terrain:
        old = known.get(piece.id)
        if old is None or _shift(old, piece) > TERRAIN_SHIFT:
            text = f"The {piece.label} {'has been moved' if old else 'is on the table'}."
            yield Add(terrain=Terrain.model_validate(_unseen(piece)), text=text)


def _shift(old: Terrain, new: Terrain) -> float:
    return max(abs(old.elevation - new.elevation), *map(math.dist, old.outline, new.outline))


def _unseen(piece: Figure | Terrain) -> dict[str, object]:
    """Whether a piece is in view is the camera's business, and no part of the record."""
    return {key: value for key, value in piece.as_json().items() if key not in ("seen", "lifted")}


def _position(figure: Figure) -> Position:
    return *figure.at, figure.elevation or 0


def _is_near(place: Position, other: Position) -> bool:
    return math.dist(place[:2], other[:2]) <= ON_THE_GHOST and abs(place[2] - other[2]) <= ON_THE_GHOST
