"""The battle being played: one game and its record, kept in step with what the camera sees."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Condition

from engine.play.forms import FormContext
from engine.play.game import Game
from engine.play.log import Replay
from engine.play.profiles import crew_of
from engine.play.ruleset import RuleSet
from engine.play.secrecy import public_replay
from engine.play.state import State
from engine.rulesets import DEFAULT_RULES, RULE_SETS
from engine.table.pieces import Table
from engine.table.records import InputError
from engine.table.terrain import Terrain
from server.auth.audience import Audience
from server.auth.seat import Seats
from server.battle.pausing import IDLE_SECONDS, IdleDetector, Pause
from server.battle.plan_cache import PlanCache
from server.battle.preferences import GamePreferences
from server.battle.reconciler import Reconciler
from server.battle.recorder import Recorder
from server.battle.setup import Setup
from server.camera.footage import PlayedFootage
from server.camera.photographer import Photographer
from server.camera.state import CameraState
from server.collection.kit_store import KitStore
from server.portraits.lookup import Portraits
from server.storage.battle_summary import BattleSummary
from server.storage.battles import Battle, PauseCause
from server.storage.store import Store
from vision.cameras import Camera
from vision.frames import Frame
from vision.kit import Kit
from vision.observations import Presence
from vision.scanner import Scan

ORDER_FAILED = (
    "The AI could not work out its order, so the last action is taken back. The server's log has the details."
)


class StaleError(InputError):
    """A request was made about a table that has changed since."""


class BattleSession:
    """Holds the battle in play. One thread at a time changes it, in `acting` or `changing`; readers use snapshots."""

    def __init__(
        self,
        setup: Setup,
        store: Store,
        kits: KitStore,
        camera_state: CameraState,
        photographer: Photographer,
        plans: PlanCache,
        portraits: Portraits,
    ) -> None:
        self.setup, self._store, self._settings, self._kits = setup, store, store.settings, kits
        self.camera_state, self._photographer, self.idle_detector = camera_state, photographer, IdleDetector()
        self.lock, self._listeners = Condition(), list[Callable[[], None]]()
        self.plans, self.portraits = plans, portraits
        self.failed_at: str | None = None
        """The version to which the game went back when the AI failed."""
        self.arrived_at: dict[str, str] = {}
        """For each version at which the AI was thinking of its last order, the version that the order came at."""
        self._changing_since: float | None = None
        self.revision = self._undos = self.wakings = 0
        self.pause: Pause | None = None
        self._frames_shown: dict[str, int] = {}
        self.is_closed = False
        if setup.rules and setup.rules is not self._game_played_last():
            self._set_rules(setup.rules)
        self.load()

    def load(self) -> None:
        """Open the latest stored battle, or a new one. One that was left long ago is paused."""
        setup = self.setup
        rules = self.rules = self._game_played_last() or setup.rules or DEFAULT_RULES
        self.preferences, self.seats = GamePreferences(self._settings, rules.name), Seats(self._settings, setup.source)
        self._undos += self.revision > 0
        battle = self._store.battles.latest(rules.name, setup.source) or self._create(())
        self._switch_to(battle)
        if battle.pause or (self.is_under_way and time.time() - battle.saved > IDLE_SECONDS):
            self._set_paused(battle.pause or "inactivity")

    @property
    def kit(self) -> Kit:
        return self._kits.kit

    @property
    def seconds_changing(self) -> float:
        """For how long the change that is under way has run. It is 0 between changes."""
        since = self._changing_since
        return 0 if since is None else time.monotonic() - since

    @property
    def notice(self) -> str | None:
        return ORDER_FAILED if self.failed_at == self.version else self._store.notice

    @property
    def battle_id(self) -> int:
        return self._recorder.saved.id

    @property
    def version(self) -> str:
        return f"{self.battle_id}.{self.game.version}.{self._undos}{'.thinking' if self.game.is_thinking else ''}"

    @property
    def tabs(self) -> dict[str, int]:
        return {figure.id: figure.tab for figure in self.kit.figures if figure.tab is not None}

    @property
    def has_begun(self) -> bool:
        return self.rules.standing(self.game.state).round > 0

    @property
    def is_over(self) -> bool:
        return self.rules.standing(self.game.state).result is not None

    @property
    def is_under_way(self) -> bool:
        return self.has_begun and not self.is_over

    @property
    def is_resting(self) -> bool:
        """Whether the battle is paused with the camera off, before Resume is tapped."""
        return self.pause is not None and not self.pause.is_checking

    @property
    def is_checking(self) -> bool:
        return self.pause is not None and self.pause.is_checking

    def on_change(self, listener: Callable[[], None]) -> None:
        """Have the listener called at the end of every change, before any other can begin."""
        self._listeners.append(listener)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold the lock for a change, and tell the listeners afterwards. Nested changes count as one."""
        with self.lock:
            if self._changing_since is not None:
                yield
                return
            self._changing_since, self.revision = time.monotonic(), self.revision + 1
            try:
                yield
            finally:
                for listener in self._listeners:
                    listener()
                self._changing_since = None
                self.lock.notify_all()

    @contextmanager
    def acting(self, version: str | None = None, *, despite_order: bool = False) -> Iterator[Game]:
        """Change the game, if it is at that version. Without a version, wait first for any order under way.

        With `despite_order`, a version is not stale if all that has happened since is that the AI gave its order.
        """
        with self.lock:
            if version is None:
                self.wait_for_order()
            elif despite_order and self.arrived_at.get(version) == self.version:
                version = self.version
            with self.saving():
                if version not in (None, self.version):
                    raise StaleError("the table changed just then; have another look")
                yield self.game

    def wait_for_order(self) -> None:
        """Return when the AI is not thinking. Others can change the battle meanwhile. In a change, return at once."""
        with self.lock:
            if self._changing_since is None:
                self.lock.wait_for(lambda: self.is_closed or not self.game.is_thinking)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Make a change that is saved or, if anything fails, undone."""
        with self.changing():
            try:
                yield
                self._save()
                camera = self.camera_state
                if (
                    camera.last_scan
                    and camera.is_live
                    and not (self.pause or camera.has_failed or self.game.is_thinking)
                ):
                    self._photographer.photograph_if_due(self.battle_id, self.game, *camera.last_scan)
            except Exception:
                if self.game.is_broken or self._recorder.is_behind:
                    self._open(self._recorder.saved)
                raise

    def see(self, frame: Frame, scan: Scan) -> None:
        """Record what the camera has seen, if it is news."""
        with self.lock:
            if frame.origin:
                # A recording can wait, and would lose moves if it ran on.
                self.wait_for_order()
            is_ignored = self.is_resting and self.camera_state.camera and self.camera_state.camera.is_live
            if is_ignored or not self.camera_state.has_news(frame, scan):
                return
            with self.saving():
                self.camera_state.record_scan(frame, scan)
                if self._footage.is_new(frame):
                    self.reconciler.reconcile(scan.observations)
                else:
                    self.reconciler.catch_up(scan.observations)

    def set_camera(self, camera: Camera | None) -> None:
        with self.changing():
            self.camera_state.set_camera(camera)

    def go_to(self, moment: int) -> None:
        self._undos += 1
        self.game.go_to(moment)
        # That moment has its photo already, and the miniatures are still where a later one left them.
        self._photographer.skip(self.battle_id, self.game)

    def audience(self, seat_key: str | None) -> Audience:
        """Return the audience of a player's tablet, given the key from its cookie."""
        return self.seats.of(self.battle_id).audience(self.rules, seat_key)

    def form_context(self, subject: str | None = None) -> FormContext:
        crew = crew_of(self.kit.named_figures, self.rules)
        return FormContext(self.game.state, self.preferences.library, subject, self.preferences.veterans, crew)

    def report_camera_failure(self, trouble: str) -> None:
        with self.changing():
            self.camera_state.trouble, self.camera_state.has_failed = None if self.is_resting else trouble, True

    def hold_last_frame(self) -> None:
        with self.changing():
            self.camera_state.has_ended = True

    def start_afresh(self, terrain: Iterable[Terrain] | None = None, rules: RuleSet | None = None) -> None:
        """Start a new battle, on the present terrain unless other is given. The old one stays in the store."""
        self.preferences.keep_veterans(self.game.state)
        last = self._unfinished_battle(rules or self.rules)
        if rules:
            self._set_rules(rules)
        self._begin_on(terrain)
        # Or any player could start a new battle, read the Game Master's armies, and go back.
        if last and self.seats.of(last).holder:
            self.seats.copy(last, self.battle_id)

    def _unfinished_battle(self, rules: RuleSet) -> int | None:
        """Return the id of that game's last battle, unless it is over."""
        if rules == self.rules:
            return None if self.is_over else self.battle_id
        battle = self._store.battles.latest(rules.name, self.setup.source)
        return battle.id if battle and not self._store.battle_index.listing(battle.id).card.standing.result else None

    def change_game(self, rules: RuleSet) -> None:
        """Change to another game, and resume its last battle unless that was only being set up or is over."""
        if battle := self.battle_to_resume(rules):
            self.take_up(battle)
        else:
            self.start_afresh(rules=rules)

    def battle_to_resume(self, rules: RuleSet) -> Battle | None:
        battle = self._store.battles.latest(rules.name, self.setup.source)
        standings = [entry.standing for entry in battle.replay.log if entry.standing] if battle else []
        is_under_way = (
            standings and (standings[-1].round or not standings[-1].is_setting_up) and not standings[-1].result
        )
        return battle if battle and is_under_way and self.fits(battle.start) else None

    def fits(self, table: Table) -> bool:
        return not self.camera_state.camera or table.size == self.kit.size

    def take_up(self, battle: Battle) -> None:
        """Resume a battle from the library. It is paused while its pieces are put back on the table."""
        self._set_rules(RULE_SETS[battle.rules])
        self._store.battles.take_up(battle.id, self.setup.source)
        self._switch_to(battle)
        self._set_paused("return")
        self.wake()

    def pause_for(self, cause: PauseCause) -> None:
        with self.changing():
            self._store.battles.set_pause(self.battle_id, cause)
            self._set_paused(cause)

    def pause_if_left(self) -> None:
        with self.lock:
            if (cause := self.idle_detector.verdict) and (self.is_checking or (self.is_under_way and not self.pause)):
                self.pause_for(self.pause.cause if self.pause else cause)

    def wake(self) -> None:
        """Start comparing a paused battle with the table. No miniature's place is known until the camera sees it."""
        with self.changing():
            if self.pause and self.is_resting:
                self.pause, self.wakings = replace(self.pause, is_checking=True), self.wakings + 1
                if self.camera_state.is_live:
                    self.camera_state.last_scan = None
                if self.camera_state.is_live or self.pause.cause == "return":
                    self.reconciler.forget_all()
                self.idle_detector.note_activity()

    def carry_on(self) -> None:
        """End the pause."""
        self._store.battles.set_pause(self.battle_id, None)
        self.wake()
        self.pause = None
        self.reconciler.carry_on()
        self.idle_detector.note_activity()

    def close(self) -> None:
        self._photographer.stop()
        with self.changing():
            self.is_closed = True
            self._store.close()

    def _begin_on(self, terrain: Iterable[Terrain] | None) -> None:
        if terrain is None:
            terrain = (
                piece
                for piece in self.game.state.table.terrain
                if self.camera_state.presence_of(piece) is not Presence.LIFTED
            )
        battle = self._create(terrain)
        self.wakings += self.is_resting
        self._switch_to(battle)
        if self.camera_state.simulation:
            self.camera_state.simulation.lay_out(self.game.state.table)
        elif self.camera_state.last_scan:
            last_scan, self.camera_state.last_scan = self.camera_state.last_scan, None
            self.see(*last_scan)

    def _game_played_last(self) -> RuleSet | None:
        return RULE_SETS.get(self._settings.get(self.setup.source, "game").get("rules", ""))

    def _set_rules(self, rules: RuleSet) -> None:
        self._settings.keep(self.setup.source, "game", {"rules": rules.name})
        self.rules, self.preferences = rules, GamePreferences(self._settings, rules.name)

    def _create(self, terrain: Iterable[Terrain]) -> Battle:
        """Store a new battle. It has the options of the last, unless the table file has its own."""
        start = self.setup.opening_table(self.kit, self.rules, terrain)
        start = start.model_copy(update={"options": self.preferences.options | start.options})
        replay = Replay(rules=self.rules.name, seed=self.setup.new_seed(), start=start, log=())
        return self._store.battles.create(self.setup.source, replay, BattleSummary.of((), State(start)))

    def _switch_to(self, battle: Battle) -> None:
        self.pause = None
        self._open(battle)
        self._footage.save()
        self._photographer.skip(battle.id, self.game)
        self.idle_detector.note_activity()

    def _open(self, battle: Battle) -> None:
        self._recorder = Recorder(self.rules, self._store, self.seats, battle, self.plans)
        self._footage = PlayedFootage(self._settings, battle.id, self._frames_shown)
        self.game = self._recorder.game
        self.reconciler = Reconciler(self.rules, self.game)
        self.reconciler.is_paused = self.pause is not None
        self._save()

    def _save(self) -> None:
        if self._recorder.is_behind:
            self._footage.save()
            self._recorder.save()
            self.idle_detector.note_activity()
            if not self._store.campaigns.owner_of(self.battle_id):
                self.preferences.keep_options(self.game.state.table.options)

    def _set_paused(self, cause: PauseCause) -> None:
        self.pause = Pause.of(public_replay(self.rules, self._recorder.saved.replay), cause)
        self.reconciler.is_paused = True
        if self.camera_state.is_live:
            self.camera_state.last_scan = self.camera_state.trouble = None
