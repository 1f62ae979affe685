"""The parts of keeping a Game Master's secrets that are the same in every game."""

from dataclasses import replace
from typing import TypeVar

from engine.play.asks import Ask, Procedure, Steps
from engine.play.game import Game
from engine.play.log import Entry, Replay
from engine.play.ruleset import RuleSet
from engine.play.state import State

T = TypeVar("T")


def in_secret(procedure: Procedure[T]) -> Procedure[T]:
    """Run the procedure with everything that it asks marked as the Game Master's."""
    steps = Steps(procedure)
    for step in steps:
        steps.reply = yield replace(step, is_secret=True) if isinstance(step, Ask) else step
    return steps.result


def public_replay(rules: RuleSet, replay: Replay) -> Replay:
    """Return the battle as the players saw it. Each entry keeps its number."""
    if not rules.has_secrets:
        return replay
    state, log = State(replay.start), []
    for entry in replay.log:
        before, state = state, state.after(entry.facts)
        log.append(rules.public_entry(entry, before, state))
    return replay.model_copy(update={"start": rules.public_state(State(replay.start)).table, "log": tuple(log)})


def public_entry_at(rules: RuleSet, game: Game, number: int) -> Entry:
    """Return one entry of a game in play, as the players saw it."""
    return rules.public_entry(game.log[number], game.states[number], game.states[number + 1])


def crosses_a_secret(rules: RuleSet, game: Game, moment: int) -> bool:
    """Tell whether an undo or redo to that moment would take back, or repeat, something done in secret."""
    history, pauses = game.history, game.pauses
    first, last = sorted((max((each for each in pauses if each <= moment), default=pauses[0]), game.version))
    step_start = max(number for number in range(first) if history[number].cause == "begin")
    state, is_a_secret_step = game.states[step_start], False
    for number in range(step_start, last):
        entry, before = history[number], state
        state = game.states[number + 1] if number < game.version else state.after(entry.facts)
        if entry.cause == "begin":
            is_a_secret_step = rules.is_a_secret_step(before)
        public = rules.public_entry(entry, before, state)
        is_a_secret_edit = public.facts[: public.edits] != entry.facts[: entry.edits]
        if number >= first and (is_a_secret_step or is_a_secret_edit):
            return True
    return False
