"""Filters a battle's secrets out of every view, form, replay and export, according to who receives it."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from engine.play.asks import Ask, Choose
from engine.play.forms import FormContext, FormHandler, Link
from engine.play.game import Game
from engine.play.log import Entry, Replay
from engine.play.ruleset import RuleSet
from engine.play.secrecy import crosses_a_secret, public_entry_at, public_replay
from engine.play.state import State
from engine.table.records import InputError
from server.formats.forms import form_handler

AudienceRole = Literal["game master", "solo player", "player", "spectator"]
"""A solo player is any player of a battle that has nobody in the Game Master's seat."""

WAITING = Choose(key="game master", prompt="Waiting for the Game Master.")


@dataclass(frozen=True)
class Audience:
    rules: RuleSet
    role: AudienceRole
    had_a_game_master: bool = False

    @property
    def sees_secrets(self) -> bool:
        return self.role == "game master"

    @property
    def may_hide_things(self) -> bool:
        """Whether it has the Game Master's forms and prompts, which a solo player needs too."""
        return self.role in ("game master", "solo player")

    def state(self, state: State) -> State:
        return state if self.sees_secrets else self.rules.public_state(state)

    def handled_state(self, state: State) -> State:
        """Return the state that menus and chores are built from.

        A solo player gets the whole state, and the rules themselves withhold what was hidden at random.
        """
        return state if self.may_hide_things else self.rules.public_state(state)

    def latest_entries(self, game: Game) -> Iterator[Entry]:
        """Yield the log's entries, the latest first."""
        for number in reversed(range(game.version)):
            yield game.log[number] if self.sees_secrets else public_entry_at(self.rules, game, number)

    def ask(self, ask: Ask[Any]) -> Ask[Any]:
        if self.may_hide_things:
            return ask
        if ask.is_secret:
            return WAITING
        options = tuple(each for each in ask.options if not each.is_secret and self._may_open(each.form))
        # The reasons are those for the main button.
        is_advice_secret = any(each.is_secret and each.rank == "main" for each in ask.options)
        return replace(ask, options=options, reasons=() if is_advice_secret else ask.reasons)

    def library(self, library: dict[str, Any]) -> dict[str, Any]:
        """Return the saved armies and scenarios, or none for a player, as the Game Master's are among them."""
        return library if self.may_hide_things else {}

    def context(self, context: FormContext) -> FormContext:
        return replace(context, state=self.handled_state(context.state), library=self.library(context.library))

    def links(self, context: FormContext) -> list[Link]:
        return [each for each in self.rules.links(self.context(context)) if self._may_open(each.form)]

    def handler(self, name: str) -> FormHandler:
        if not self._may_open(name):
            raise InputError("only the Game Master can open that")
        return form_handler(self.rules.forms, name)

    def may_go_to(self, game: Game, moment: int) -> bool:
        return self.may_hide_things or not crosses_a_secret(self.rules, game, moment)

    def replay(self, replay: Replay) -> Replay:
        """Filter a replay that is to be shown."""
        return replay if self.sees_secrets else public_replay(self.rules, replay)

    def replay_as_data(self, replay: Replay) -> Replay:
        """Filter a replay for a file that can be imported again.

        One that never had a Game Master stays whole, so that it can be played on. Any other also loses its seed, which
        would give away every hidden roll, and its answers, which would give away every place that was tapped.
        """
        if self.sees_secrets or not self.had_a_game_master:
            return replay
        public = public_replay(self.rules, replay)
        log = tuple(each.model_copy(update={"answer": None}) for each in public.log)
        return public.model_copy(update={"seed": secrets.randbits(48), "log": log})

    def _may_open(self, form: str | None) -> bool:
        return self.may_hide_things or not (form and form in self.rules.forms and self.rules.forms[form].is_secret)
