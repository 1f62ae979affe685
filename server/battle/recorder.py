"""Saves the changes to one battle's log."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from engine.play.game import Game
from engine.play.log import Entry
from engine.play.ruleset import RuleSet
from engine.play.thinking import Plans
from server.auth.seat import Seats
from server.battle.branches import keep_undone
from server.battle.naming import battle_name
from server.storage.battle_summary import BattleSummary
from server.storage.battles import Battle
from server.storage.store import Store


class Recorder:
    def __init__(self, rules: RuleSet, store: Store, seats: Seats, battle: Battle, plans: Plans) -> None:
        self._store, self._seats = store, seats
        self.saved = battle
        self.game = Game(rules.next_step, battle.start, battle.seed, battle.history, battle.head, rules, plans)

    @property
    def is_behind(self) -> bool:
        saved, game = self.saved, self.game
        return game.version != saved.head or max(len(saved.history), len(game.history)) > self._entries_saved()

    def save(self) -> None:
        game, history, first = self.game, self.game.history, self._entries_saved()

        def write(_: object) -> None:
            keep_undone(self._store, self._seats, self.saved, first)
            self._store.battles.write(self.saved.id, first, history[first:], game.version, self._summary())

        self._store.database.change(write)
        self.saved = replace(self.saved, history=history, head=game.version)

    def _summary(self) -> BattleSummary:
        """Summarise the battle. Its name follows the set-up, and is fixed once the first round begins."""
        index, game = self._store.battle_index, self.game
        summary, stored = BattleSummary.of(game.log, game.state), index.listing(self.saved.id).card
        if summary.standing.round and stored.standing.round:
            name = stored.name
        else:
            name = battle_name(summary.standing.title, game.state.table, index.names(but=self.saved.id))
        return summary.model_copy(update={"name": name})

    def _entries_saved(self) -> int:
        return entries_in_common(self.saved.history, self.game.history)


def entries_in_common(saved: Sequence[Entry], history: Sequence[Entry]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] is pair[1], zip(saved, history, strict=False)))
