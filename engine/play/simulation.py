"""Plays a whole battle with nobody at the table."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.play.audit import replays_to
from engine.play.facts import Fact
from engine.play.game import Game
from engine.play.log import Entry
from engine.play.ruleset import RuleSet
from engine.play.state import State
from engine.table.layouts import generated_table
from engine.table.pieces import Table
from engine.table.resting import with_elevations

MAX_ROUNDS = 100
MAX_ENTRIES = 50_000


@dataclass(frozen=True)
class Simulated:
    seed: int
    start: Table
    log: list[Entry]
    end: State
    result: str | None
    """Who won, or None if the battle was stopped at MAX_ROUNDS or MAX_ENTRIES."""
    rounds: int
    faults: tuple[str, ...]


def simulate(rules: RuleSet, table: Table | None, scenario: str | None, seed: int) -> Simulated:
    start = with_elevations(table or generated_table(seed))
    return play_out(rules, start, rules.opening(start, scenario), seed)


def play_out(rules: RuleSet, start: Table, opening: Iterable[Fact], seed: int) -> Simulated:
    game = Game(rules.next_step, start, seed, narrator=rules)
    game.edit(list(opening), interrupts=True)
    standing = rules.standing(game.state)
    while not standing.result and standing.round <= MAX_ROUNDS and game.version < MAX_ENTRIES:
        game.answer(rules.stand_in(game.state, game.ask))
        standing = rules.standing(game.state)
    faults = list(rules.audit(start, game.log))
    if not replays_to(start, game.log, game.state):
        faults.append("the log replays to another state")
    return Simulated(seed, start, game.log, game.state, standing.result, standing.round, tuple(faults))
