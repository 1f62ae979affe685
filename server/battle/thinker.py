"""The threads on which the AI thinks: for the order that the game is waiting for, and ahead, for the next one."""

import logging
from contextlib import suppress
from threading import Condition, Thread
from typing import Any

from engine.play.game import Game
from engine.play.looking_ahead import look_ahead
from engine.play.thinking import Thought
from server.battle.plan_cache import PlanCache
from server.battle.session import BattleSession

QUIET_SECONDS = 0.2
"""Looking ahead begins this long after a change, when its views have been sent and no other change has followed."""

logger = logging.getLogger(__name__)


class Thinker:
    def __init__(self, session: BattleSession, plans: PlanCache) -> None:
        self._session, self._plans, self._condition = session, plans, Condition()
        self._followed: tuple[object, object] = None, None
        """The ask and the state that work was last started for."""
        self._fork: Game | None = None
        """The game to look ahead from. It is None when there is nothing to do."""

    def start(self) -> None:
        """Follow the session until it is closed."""
        with self._session.changing():
            self._session.on_change(self._follow)
        Thread(target=self._look_ahead, name="look-ahead", daemon=True).start()

    def _follow(self) -> None:
        """Start the work that a change calls for. It is called under the session's lock."""
        session, game = self._session, self._session.game
        is_idle = session.is_closed or game.is_broken or (session.pause and not game.is_thinking)
        ask, followed = None if is_idle else game.ask, self._followed
        if ask and ask is followed[0] and game.state is followed[1]:
            return
        self._followed = ask, game.state
        if isinstance(ask, Thought):
            # Each has its own thread, since an order that was undone cannot be stopped and must not hold up the next.
            Thread(target=self._think, args=[ask], name="thinker", daemon=True).start()
        with self._condition:
            self._fork = game.fork() if ask and not game.is_thinking and session.is_under_way else None
            self._condition.notify_all()

    def _think(self, thought: Thought[Any]) -> None:
        with suppress(Exception):  # The session meets the same failure, and reports it.
            self._plans.result(thought)
        try:
            self._session.take_order(thought)
        except Exception:
            logger.exception("The AI's order could not be carried out")

    def _look_ahead(self) -> None:
        while fork := self._next_fork():
            try:
                look_ahead(fork, lambda: self._fork is fork)
            except Exception:
                logger.exception("Looking ahead failed")
            with self._condition:
                if self._fork is fork:
                    self._fork = None
                    self._condition.notify_all()

    def _next_fork(self) -> Game | None:
        """Wait for a game that has been quiet for a moment. Return None once the session is closed."""
        with self._condition:
            while not self._session.is_closed:
                fork = self._fork
                if not self._condition.wait(QUIET_SECONDS if fork else None) and fork is self._fork:
                    return fork
        return None
