"""Plays a copy of a game on as the player probably will, so that the AI's next plan is ready when it is needed."""

from collections.abc import Callable
from contextlib import suppress

from engine.play.asks import Moving, Rolling, obvious_answer
from engine.play.dice import are_entered
from engine.play.game import Game
from engine.table.records import InputError

MAX_ANSWERS = 30


def look_ahead(fork: Game, is_wanted: Callable[[], bool]) -> None:
    """Play on to the next order or choice of a move.

    One roll of real dice is guessed, as all lowest and as all highest. Guesses beyond it are seldom right.
    """
    version = fork.version
    with suppress(InputError):
        if _play_on(fork.fork(), version, is_wanted, guesses_high=False) and is_wanted():
            _play_on(fork, version, is_wanted, guesses_high=True)


def _play_on(fork: Game, version: int, is_wanted: Callable[[], bool], *, guesses_high: bool) -> bool:
    """Give the default answers from that version on, and return whether any dice were guessed."""
    fork.go_to(version)
    has_guessed = False
    for _ in range(MAX_ANSWERS):
        if not is_wanted():
            break
        ask = fork.ask
        if fork.is_thinking:
            fork.think_on()
        elif isinstance(ask, Moving) and any(entry.cause == "begin" for entry in fork.log[version:]):
            break
        elif isinstance(ask, Rolling) and are_entered(fork.state.table, ask.side):
            if has_guessed:
                break
            has_guessed = True
            fork.answer([ask.sides if guesses_high else 1] * ask.count)
        elif (
            isinstance(ask, Rolling)
            or ask.ghosts
            or any(each.rank == "main" and not each.barred for each in ask.options)
        ):
            fork.answer(obvious_answer(ask))
        else:
            break
    return has_guessed
