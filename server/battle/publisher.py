"""Publishes the battle after each change, so that whoever only reads it never waits for whoever is changing it."""

import time
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from threading import Condition

from engine.play.asks import Ask
from engine.play.forms import FormContext
from engine.play.ruleset import RuleSet
from engine.play.state import State
from server.auth.audience import Audience, AudienceRole
from server.auth.seat import Seat
from server.battle.session import BattleSession
from server.battle.views import Json, battle_view, for_spectators
from server.camera.state import CameraState

SPECTATOR_SECONDS = 10
"""Spectators' views are built for this long after one last asked for a view."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The battle at one revision. Nothing in it is changed once it is published."""

    revision: int
    battle_id: int
    version: str
    has_begun: bool
    rules: RuleSet
    seat: Seat
    states: tuple[State, ...]
    shown: State
    """The last state, with the move that the player is trying."""
    ask: Ask[object]
    form_context: FormContext
    camera: CameraState
    views: Mapping[AudienceRole, Json]
    """Each `BattleView`, as the JSON that is sent. The spectators' is there only while they are."""

    @property
    def table(self) -> Json:
        """The table as anyone may know it, which is the same in every view."""
        table: Json = next(iter(self.views.values()))["table"]
        return table

    def audience(self, seat_key: str | None) -> Audience:
        """Return the audience of a player's tablet that has this key."""
        return self.seat.audience(self.rules, seat_key)


class Publisher:
    def __init__(self, session: BattleSession) -> None:
        self._session, self._published = session, Condition()
        self._latest: Snapshot | Exception
        self._watched_until = 0.0
        self._publish()
        session.on_change(self._publish)

    @property
    def latest(self) -> Snapshot:
        """The newest snapshot. If the battle could not be shown, the exception that stopped it is raised."""
        if isinstance(latest := self._latest, Exception):
            raise latest
        return latest

    def check(self) -> None:
        """Raise the exception that kept the battle from being shown, if there was one."""
        if isinstance(latest := self._latest, Exception):
            raise latest

    def view_for(self, audience_of: Callable[[Snapshot], Audience]) -> Json:
        """Return the newest view for a reader. The first spectator has the battle published again."""
        snapshot = self.latest
        if (role := audience_of(snapshot).role) == "spectator":
            self._watched_until = time.monotonic() + SPECTATOR_SECONDS
        if role in snapshot.views:
            return snapshot.views[role]
        with self._session.changing():
            self._watched_until = time.monotonic() + SPECTATOR_SECONDS
        return self.latest.views[role]

    def wait_until_after(self, revision: int, seconds: float) -> None:
        """Return when a later revision has been published, or the time is up."""
        with self._published:
            self._published.wait_for(lambda: self._revision > revision, seconds)

    def _publish(self) -> None:
        if not self._session.is_closed:
            try:
                self._latest = _snapshot_of(self._session, is_watched=time.monotonic() < self._watched_until)
            except Exception as failure:
                # The change itself has been saved, so the failure is for those who read it.
                self._latest = failure
        with self._published:
            self._revision = self._session.revision
            self._published.notify_all()


def _snapshot_of(session: BattleSession, *, is_watched: bool) -> Snapshot:
    game, rules, seat = session.game, session.rules, session.seats.of(session.battle_id)
    roles: tuple[AudienceRole, ...] = ("game master", "player") if seat.holder else ("solo player",)
    views = {role: battle_view(session, Audience(rules, role)) for role in roles}
    if is_watched:
        # A spectator knows what a player knows under a Game Master.
        needs_its_own = rules.has_secrets and not seat.holder
        players = battle_view(session, Audience(rules, "player")) if needs_its_own else views[roles[-1]]
        views["spectator"] = for_spectators(players)
    return Snapshot(
        revision=session.revision,
        battle_id=session.battle_id,
        version=session.version,
        has_begun=session.has_begun,
        rules=rules,
        seat=seat,
        states=tuple(game.states),
        shown=game.shown,
        ask=game.ask,
        form_context=session.form_context(),
        camera=copy(session.camera_state),
        views={role: view.as_json() for role, view in views.items()},
    )
