"""The threads on which the AI thinks: for the order that the game is waiting for, and ahead, for the next one."""

import logging
import time
from collections.abc import Callable
from threading import Condition, Thread
from typing import Any

from engine.play.game import Game
from engine.play.looking_ahead import look_ahead
from engine.play.ruleset import RuleSet
from engine.play.thinking import Thought
from server.battle.plan_cache import PlanCache
from server.battle.session import BattleSession

QUIET_SECONDS = 0.2
"""Looking ahead begins this long after a change, when its views have been sent and no other change has followed."""
MAX_SHARE = 0.2
"""The share of one core's time that looking ahead may take, so that a Pi stays cool and its camera keeps up."""
SAVED_UP_SECONDS = 60
"""The share of this much idle time can be spent at once."""

logger = logging.getLogger(__name__)


class TimeBudget:
    """Keeps some work to `MAX_SHARE` of the time, by a rest after it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._rested_at = clock() - SAVED_UP_SECONDS

    @property
    def seconds_to_rest(self) -> float:
        return max(0, self._rested_at - self._clock())

    def spend(self, seconds: float) -> None:
        began = self._clock() - seconds
        self._rested_at = max(self._rested_at, began - SAVED_UP_SECONDS) + seconds / MAX_SHARE


class Thinker:
    """Works out the AI's orders outside the session's lock, and hands them to the game."""

    def __init__(self, session: BattleSession, plans: PlanCache) -> None:
        self._session, self._plans, self._condition = session, plans, Condition()
        self._budget = TimeBudget()
        self._followed: tuple[object, object] = None, None
        """The ask and the state that work was last started for."""
        self._fork: Game | None = None
        """The game to look ahead from. It is None when there is nothing to do."""

    def start(self) -> None:
        """Follow the session until it is closed."""
        with self._session.changing():
            self._session.on_change(self._follow)
        Thread(target=self._look_ahead, name="look-ahead", daemon=True).start()

    def prepare_to_go_to(self, moment: int) -> None:
        """Work out, without holding the lock, the plans that an undo or redo to that moment will need."""
        if self._plans.in_background:
            with self._session.lock:
                fork = self._session.game.fork()
            fork.go_to(moment)

    def prepare_to_change_to(self, rules: RuleSet) -> None:
        """Work out, without holding the lock, the plans that opening that game's last battle will need."""
        if self._plans.in_background and (battle := self._session.battle_to_resume(rules)):
            Game(rules.next_step, battle.start, battle.seed, battle.history, battle.head, plans=self._plans)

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
        try:
            self._plans.result(thought)
        except Exception:
            logger.exception("The AI's order failed")
            self._give_up_order(thought)
        else:
            self._take_order(thought)

    def _take_order(self, thought: Thought[Any]) -> None:
        """Carry on from a thought whose plan is ready, if the game is still waiting at it."""
        session = self._session
        with session.lock:
            if not self._is_waiting_at(thought):
                return
            before, version = session.game.version - 1, session.version
            thinking_at = [version, *(old for old, new in session.arrived_at.items() if new == version)]
            with session.saving():
                try:
                    session.reconciler.think_on()
                    session.arrived_at = dict.fromkeys(thinking_at, session.version)
                except Exception:
                    if not session.game.is_broken:
                        raise
                    logger.exception("The AI's order could not be carried out")
                    self._take_back_to(before)

    def _give_up_order(self, thought: Thought[Any]) -> None:
        """Take back the action that led to a thought whose planner failed, if the game is still waiting at it."""
        with self._session.lock:
            if self._is_waiting_at(thought):
                with self._session.saving():
                    self._take_back_to(self._session.game.version - 1)

    def _is_waiting_at(self, thought: Thought[Any]) -> bool:
        game = self._session.game
        return not self._session.is_closed and game.is_thinking and game.ask is thought

    def _take_back_to(self, moment: int) -> None:
        self._session.go_to(moment)
        self._session.failed_at = self._session.version

    def _look_ahead(self) -> None:
        while fork := self._next_fork():
            began = time.thread_time()
            try:
                look_ahead(fork, lambda: self._fork is fork)
            except Exception:
                logger.exception("Looking ahead failed")
            self._budget.spend(time.thread_time() - began)
            with self._condition:
                if self._fork is fork:
                    self._fork = None
            del fork  # Or the planner's grids that it holds would stay through a pause.

    def _next_fork(self) -> Game | None:
        """Wait for a game that has been quiet for a moment, and for the budget. Return None once the session closes."""
        with self._condition:
            while not self._session.is_closed:
                fork, seconds = self._fork, max(QUIET_SECONDS, self._budget.seconds_to_rest)
                if not self._condition.wait(seconds if fork else None) and fork is self._fork:
                    return fork
        return None
