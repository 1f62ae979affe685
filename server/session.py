"""The battle being played: one game, its record, and what the camera last saw."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from threading import Condition
from typing import Any

from engine.play.forms import Desk, Paperwork
from engine.play.game import Game
from engine.play.ruleset import RuleSet
from engine.table.pieces import Figure, Table
from engine.table.records import InputError, suggestion
from engine.table.terrain import Terrain
from server.reconciler import Reconciler
from server.store import Battle, Store
from vision.cameras import Camera
from vision.cameras.simulated import SimulatedCamera
from vision.frames import Frame
from vision.kit import Kit
from vision.scanner import Scan

PICTURE_SECONDS = 1.0


class StaleError(InputError):
    """A request was made about a table that has changed since."""


@dataclass(frozen=True)
class Setup:
    rules: RuleSet
    source: str
    """Tells one kit or table file from another, so that each has its own battle and set-up."""
    kit: Kit
    """Until it is changed on the tablet."""
    opening: Callable[[Kit], Table] | None = None
    """How every battle starts. Without one, it starts on the last battle's terrain."""
    seed: int | None = None
    """Of every new battle's dice. Without one, each has its own."""


class Session:
    """Shared by the camera's thread and the requests'. Read under `changed`, and write inside `acting`."""

    def __init__(self, setup: Setup, store: Store) -> None:
        self.rules, self._setup, self._store = setup.rules, setup, store
        self.kit = store.record(setup.source, "kit", setup.kit)
        self.library = store.keepsake(setup.rules.name, "library")
        self._options = store.keepsake(setup.rules.name, "options")
        self._veterans = tuple(map(Figure.model_validate, store.keepsake(setup.rules.name, "veterans").values()))
        self.changed = Condition()
        self.revision = self._undos = 0
        self.camera: Camera | None = None
        self.camera_trouble: str | None = None
        self.sighting: tuple[Frame, Scan] | None = None
        self.frames = 0
        self._is_blind = self._has_ended = False
        self.closed = False
        self._open(store.latest(self.rules.name, setup.source) or self._create(self._opening(())))

    @property
    def battle_id(self) -> int:
        return self._battle.id

    @property
    def version(self) -> str:
        return f"{self._battle.id}.{self.game.version}.{self._undos}"

    @property
    def miniatures(self) -> dict[str, Figure]:
        """Those that the camera has found, whether or not it sees them now."""
        return self.sighting[1].miniatures if self.sighting and not self._is_blind else {}

    @property
    def miniatures_in_view(self) -> dict[str, Figure]:
        return {name: each for name, each in self.miniatures.items() if each.extras["seen"]}

    @property
    def terrain_in_view(self) -> dict[str, Terrain]:
        terrain = self.sighting[1].table.terrain if self.sighting and not self._is_blind else ()
        return {piece.id: piece for piece in terrain if piece.extras["seen"]}

    @property
    def tabs(self) -> dict[str, int]:
        return {figure.id: figure.tab for figure in self.kit.figures if figure.tab is not None}

    @property
    def has_begun(self) -> bool:
        return self.rules.standing(self.game.state).round > 0

    @property
    def is_live(self) -> bool:
        """Whether more pictures are to come."""
        return self.camera is not None and not self._has_ended

    @property
    def simulation(self) -> SimulatedCamera | None:
        return self.camera if isinstance(self.camera, SimulatedCamera) else None

    @contextmanager
    def acting(self, version: str | None = None) -> Iterator[Game]:
        """What is done to the game inside is saved and announced, or if that fails, undone."""
        with self.changed:
            if version not in (None, self.version):
                raise StaleError("the table changed just then; have another look")
            try:
                yield self.game
                self._save()
            except Exception:
                if self.game.is_broken or self._unsaved():
                    self._open(self._battle)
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
            with self.acting():
                self.sighting, self.camera_trouble = (frame, scan), trouble
                self.frames, self._is_blind = self.frames + 1, False
                self.reconciler.reconcile(scan.table)

    def look_through(self, camera: Camera | None) -> None:
        with self.changed:
            self.camera, self.camera_trouble, self.sighting = camera, None, None
            self._is_blind = self._has_ended = False
            self._announce()

    def keep_kit(self, kit: Kit) -> None:
        with self.changed:
            self._store.keep(self._setup.source, "kit", kit.as_json())
            self.kit = kit
            self._announce()

    def go_to(self, moment: int) -> None:
        self._undos += 1
        self.game.go_to(moment)

    def paperwork(self, form: str) -> Paperwork:
        if form not in self.rules.forms:
            raise InputError(f"there is no form {form[:40]!r}; {suggestion(form[:40], self.rules.forms)}")
        return self.rules.forms[form]

    def desk(self, subject: str | None = None) -> Desk:
        crew = tuple(each for each in self.kit.figures if each.side == "player" and not each.is_blank)
        return Desk(self.game.state, self.library, subject, self._veterans, crew)

    def keep_library(self, library: dict[str, Any]) -> None:
        self._store.keep(self.rules.name, "library", library)
        self.library = library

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

    def start_afresh(self, terrain: Iterable[Terrain] | None = None) -> None:
        """The old battle stays in the store. Its terrain is still on the table, unless other is given."""
        state = self.game.state
        if terrain is None:
            terrain = (piece for piece in state.table.terrain if not self.sight_of_terrain(piece)["lifted"])
        if veterans := tuple(each for each in (*state.table.figures, *state.removed) if each.side == "player"):
            self._store.keep(self.rules.name, "veterans", {each.id: each.as_json() for each in veterans})
            self._veterans = veterans
        self._open(self._create(self._opening(terrain)))
        if self.simulation:
            self.simulation.lay_out(self.game.state.table)
        elif self.sighting:
            sighting, self.sighting = self.sighting, None
            self.see(*sighting)

    def sight_of(self, figure: Figure) -> dict[str, bool]:
        """Whether the camera has its miniature `seen` or `lifted` off. One that it has not found yet is neither."""
        return _presence(self.miniatures.get(figure.miniature or ""))

    def sight_of_terrain(self, piece: Terrain) -> dict[str, bool]:
        terrain = self.sighting[1].table.terrain if self.sighting and not self._is_blind else ()
        return _presence(next((each for each in terrain if each.id == piece.id), None))

    def close(self) -> None:
        with self.changed:
            self.closed = True
            self._store.close()
            self._announce()

    def _opening(self, terrain: Iterable[Terrain]) -> Table:
        """Pieces are as the kit has them, whatever holes were blown in them."""
        setup, kit = self._setup, self.kit
        if setup.opening and kit.size == setup.kit.size:
            return setup.opening(kit)
        owned, bare = {piece.id: piece for piece in kit.terrain}, kit.empty_table
        still_there = (piece for piece in terrain if piece.id in owned and all(map(bare.holds, piece.outline)))
        mended = tuple(owned[piece.id].put_down(*piece.pose, piece.elevation) for piece in still_there)
        return bare.model_copy(update={"terrain": mended})

    def _create(self, start: Table) -> Battle:
        """With the options of the last battle, unless the table file has its own."""
        seed = secrets.randbits(48) if self._setup.seed is None else self._setup.seed
        start = start.model_copy(update={"options": self._options | start.options})
        return self._store.create(self.rules.name, self._setup.source, start, seed)

    def _open(self, battle: Battle) -> None:
        self._battle = battle
        self.game = Game(self.rules.next_step, battle.start, battle.seed, battle.history, battle.head)
        self.reconciler = Reconciler(self.rules, self.game)
        self._save()

    def _unsaved(self) -> bool:
        saved, game = self._battle, self.game
        return game.version != saved.head or max(len(saved.history), len(game.history)) > self._entries_saved()

    def _entries_saved(self) -> int:
        pairs = zip(self._battle.history, self.game.history, strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] is pair[1], pairs))

    def _save(self) -> None:
        if not self._unsaved():
            return
        history, first, options = self.game.history, self._entries_saved(), self.game.state.table.options
        self._store.write(self._battle.id, first, history[first:], self.game.version)
        self._battle = replace(self._battle, history=history, head=self.game.version)
        if options != self._options:
            self._store.keep(self.rules.name, "options", options)
            self._options = options

    def _announce(self) -> None:
        self.revision += 1
        self.changed.notify_all()


def _is_soon_after(frame: Frame, other: Frame) -> bool:
    return frame.taken is not None and other.taken is not None and 0 <= frame.taken - other.taken < PICTURE_SECONDS


def _presence(piece: Figure | Terrain | None) -> dict[str, bool]:
    return {flag: bool(piece and piece.extras[flag]) for flag in ("seen", "lifted")}
