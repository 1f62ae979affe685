"""The battle being played: one game, its record, and what the camera last saw."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Condition

from engine.play.game import Game
from engine.play.ruleset import RuleSet
from engine.table.pieces import Figure, Table
from engine.table.records import InputError
from engine.table.terrain import Terrain
from server.reconciler import Reconciler
from server.store import Battle, Store
from vision.cameras import Camera
from vision.cameras.simulated import SimulatedCamera
from vision.frames import Frame
from vision.scanner import Scan

PICTURE_SECONDS = 1.0


class StaleError(InputError):
    """A request was made about a table that has changed since."""


@dataclass(frozen=True)
class Setup:
    rules: RuleSet
    start: Table
    source: str
    """Tells one kit or table file from another, so that each resumes its own battle."""


class Session:
    """Shared by the camera's thread and the requests'. Read under `changed`, and write inside `acting`."""

    def __init__(self, setup: Setup, store: Store) -> None:
        self.rules, self._setup, self._store = setup.rules, setup, store
        self.changed = Condition()
        self.revision = 0
        self.camera: Camera | None = None
        self.camera_trouble: str | None = None
        self.sighting: tuple[Frame, Scan] | None = None
        self.frames = 0
        self._is_blind = self._has_ended = False
        self.closed = False
        self._open(store.latest(self.rules.name, setup.source) or self._create())

    @property
    def battle_id(self) -> int:
        return self._battle.id

    @property
    def version(self) -> str:
        return f"{self._battle.id}.{self.game.version}"

    @property
    def simulation(self) -> SimulatedCamera | None:
        return self.camera if isinstance(self.camera, SimulatedCamera) else None

    @contextmanager
    def acting(self, version: str | None = None) -> Iterator[Game]:
        """What is done to the game inside is saved and announced, or if that fails, undone."""
        with self.changed:
            if version not in (None, self.version):
                raise StaleError("the table changed just then; have another look")
            game, battle, saved = self.game, self._battle, self.game.version
            try:
                yield game
                if game.version > saved:
                    self._store.write(battle.id, saved, game.log[saved:])
            except Exception:
                if game is self.game and game.is_ahead_of(saved):
                    self._open(replace(battle, log=game.log[:saved]))
                raise
            finally:
                self._announce()

    def see(self, frame: Frame, scan: Scan) -> None:
        """A live camera gives many frames a second. The tablet hears of those that bring news, and of a few others."""
        with self.changed:
            trouble, last = "; ".join(scan.warnings) or None, self.sighting
            is_news = not last or scan.table is not last[1].table or trouble != self.camera_trouble
            if last and not is_news and _is_soon_after(frame, last[0]):
                return
            with self.acting() as game:
                self.sighting, self.camera_trouble = (frame, scan), trouble
                self.frames, self._is_blind = self.frames + 1, False
                self.reconciler.reconcile(game, scan.table)

    def report(self, trouble: str) -> None:
        with self.changed:
            self.camera_trouble, self._is_blind = trouble, True
            self._announce()

    def hold_last_frame(self) -> None:
        with self.changed:
            self._has_ended = True
            self._announce()

    def is_watching(self, figure: Figure) -> bool:
        """Whether the camera would notice its miniature being moved. If not, it is moved by finger."""
        return not self._has_ended and self.sight_of(figure)["seen"]

    def start_afresh(self) -> None:
        """The old battle stays in the store."""
        self._open(self._create())
        if self.simulation:
            self.simulation.lay_out(self._setup.start)
        elif self.sighting:
            sighting, self.sighting = self.sighting, None
            self.see(*sighting)

    def sight_of(self, figure: Figure) -> dict[str, bool]:
        """Whether the camera has its miniature `seen` or `lifted` off. One that it has not found yet is neither."""
        miniatures = self.sighting[1].table.figures if self.sighting and not self._is_blind else ()
        return _presence(next((each for each in miniatures if each.id == figure.miniature), None))

    def sight_of_terrain(self, piece: Terrain) -> dict[str, bool]:
        terrain = self.sighting[1].table.terrain if self.sighting and not self._is_blind else ()
        return _presence(next((each for each in terrain if each.id == piece.id), None))

    def close(self) -> None:
        with self.changed:
            self.closed = True
            self._store.close()
            self._announce()

    def _create(self) -> Battle:
        return self._store.create(self.rules.name, self._setup.source, self._setup.start)

    def _open(self, battle: Battle) -> None:
        self._battle, self.reconciler = battle, Reconciler(self.rules)
        self.game = Game(self.rules.next_step, battle.start, battle.seed, battle.log)
        if self.game.rolled_back:
            self._store.write(battle.id, self.game.version - 1, self.game.log[-1:])

    def _announce(self) -> None:
        self.revision += 1
        self.changed.notify_all()


def _is_soon_after(frame: Frame, other: Frame) -> bool:
    return frame.taken is not None and other.taken is not None and 0 <= frame.taken - other.taken < PICTURE_SECONDS


def _presence(piece: Figure | Terrain | None) -> dict[str, bool]:
    return {flag: bool(piece and piece.extras[flag]) for flag in ("seen", "lifted")}
