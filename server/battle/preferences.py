"""What a player keeps from battle to battle in one game."""

from typing import Any

from engine.play.state import State
from engine.table.pieces import Figure
from server.storage.settings import SettingsStore


class GamePreferences:
    def __init__(self, settings: SettingsStore, game: str) -> None:
        self._settings, self._game = settings, game
        self.library, self.options = settings.get(game, "library"), settings.get(game, "options")
        self.veterans = settings.parsed(
            settings.get(game, "veterans"), lambda kept: tuple(map(Figure.model_validate, kept.values()))
        )

    def keep_library(self, library: dict[str, Any]) -> None:
        self._settings.keep(self._game, "library", library)
        self.library = library

    def keep_options(self, options: dict[str, Any]) -> None:
        if options != self.options:
            self._settings.keep(self._game, "options", options)
            self.options = options

    def keep_veterans(self, state: State) -> None:
        if veterans := tuple(each for each in (*state.table.figures, *state.removed) if each.side == "player"):
            self._settings.keep(self._game, "veterans", {each.id: each.as_json() for each in veterans})
            self.veterans = veterans
