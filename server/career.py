"""What a player keeps from battle to battle in one game."""

from typing import Any

from engine.play.state import State
from engine.table.pieces import Figure
from server.storage.keepsakes import Keepsakes


class Career:
    def __init__(self, keepsakes: Keepsakes, game: str) -> None:
        self._keepsakes, self._game = keepsakes, game
        self.library, self.options = keepsakes.get(game, "library"), keepsakes.get(game, "options")
        self.veterans = keepsakes.parsed(
            keepsakes.get(game, "veterans"), lambda kept: tuple(map(Figure.model_validate, kept.values()))
        )

    def keep_library(self, library: dict[str, Any]) -> None:
        self._keepsakes.keep(self._game, "library", library)
        self.library = library

    def keep_options(self, options: dict[str, Any]) -> None:
        if options != self.options:
            self._keepsakes.keep(self._game, "options", options)
            self.options = options

    def keep_veterans(self, state: State) -> None:
        if veterans := tuple(each for each in (*state.table.figures, *state.removed) if each.side == "player"):
            self._keepsakes.keep(self._game, "veterans", {each.id: each.as_json() for each in veterans})
            self.veterans = veterans
