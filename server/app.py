"""The rig and the kit, and the camera and scanner that follow from them."""

import secrets
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from pydantic import BaseModel

from calibration.collecting import Collector
from calibration.optics import Optics
from engine.play.facts import Set
from engine.play.marks import Frozen
from engine.table.records import MM_PER_INCH, InputError
from engine.table.terrain import Terrain
from server.appliance.maintenance import Maintenance
from server.battle.session import BattleSession, Setup
from server.battle.views import Json
from server.camera.loop import CameraLoop
from server.camera.rig import DRAWN, PHOTO, SIMULATED, Rig, can_be_picked
from server.collection.strips import with_tags_uncovered
from server.demo.hand import simulated_camera
from server.storage.database import DamagedError, Database
from server.storage.settings import SettingsStore
from server.storage.store import Store
from server.storage.uploads import Uploads
from vision.cameras import Camera
from vision.cameras.choosing import PiSettings, choose_camera, is_a_device
from vision.cameras.photos import StillCamera
from vision.frames import Frame, decode_photo
from vision.kit import Kit
from vision.marked import MarkedPhoto
from vision.scanner import Scan, Scanner

Model = TypeVar("Model", bound=BaseModel)

BARE_TABLE = "bare table"
OWN_COLLECTION = "own"
"""The source of a set-up that did not start from a file."""


class App:
    """Change it only while holding `busy`, which is taken before the session's lock and never after."""

    def __init__(
        self, setup: Setup, store: Store, source: str | None = None, shutdown_file: Path | None = None
    ) -> None:
        """`source` stands until the player picks another, and is not stored."""
        self.session, self.store, self._owner = BattleSession(setup, store), store, setup.source
        self.busy, self.maintenance, self._given_source = RLock(), Maintenance(self.session, store), source
        self.rig = self.record("rig", Rig())
        self.uploads, self.shutdown_file = Uploads(store.scratch), shutdown_file
        self.source = self._usual_source
        self.loop: CameraLoop | None = None
        self.collector: Collector | None = None
        self.edition = 0
        """Goes up with every change."""
        self._known, self._is_running = Optics(), False
        self._original_kit = setup.kit
        self._uncover_tags()

    @property
    def kit(self) -> Kit:
        return self.session.kit

    @property
    def _usual_source(self) -> str | None:
        """Only the command line can name a file. A set-up that does has come in with someone's backup."""
        picked = self.rig.source
        return self._given_source or (picked if picked and can_be_picked(picked) else None)

    @property
    def is_set_up(self) -> bool:
        is_described = self._owner != OWN_COLLECTION or "table" in self.rig.done
        return self.session.has_begun or (self.source is not None and is_described)

    @property
    def has_a_live_camera(self) -> bool:
        return bool(self.loop and self.loop.camera.is_live and self.session.camera_state.is_live)

    @property
    def optics(self) -> Optics:
        return self._with_the_rig(self._known, self.source)

    @property
    def frame(self) -> Frame:
        if self.session.is_resting and self.has_a_live_camera:
            raise InputError("the camera rests while the battle is paused")
        frame = self.loop.frame if self.loop else None
        if frame is None:
            raise InputError(self.session.camera_state.trouble or "there is no picture yet")
        return frame

    @property
    def sighting(self) -> tuple[Frame, Scan]:
        frame, sighting = self.frame, self.session.camera_state.sighting
        if sighting is None or sighting[0].size != frame.size:
            raise InputError("the camera has not found the table yet; see the set-up's Table step")
        return frame, sighting[1]

    def open(self, source: str | None, given: Optics | None = None, pi: PiSettings | None = None) -> None:
        """If the source is refused, the camera that there was carries on."""
        camera, known = self._camera(source, given or Optics(), pi or PiSettings())
        self.source = source
        self.attach(camera, known)

    def attach(self, camera: Camera | None, known: Optics) -> None:
        if self.loop:
            self.loop.stop()
        self._known, self.loop, self.collector = known, None, None
        self.session.look_through(camera)
        if camera:
            self.loop = CameraLoop(
                camera, Scanner(self.kit, self.optics), self.session, may_idle=is_a_device(self.source or "")
            )
        if self._is_running:
            self.start()

    def start(self) -> None:
        self._is_running = True
        self.maintenance.start()
        self.session.photographer.start()
        if loop := self.loop:
            if not (loop.camera.is_live or loop.frame):
                with loop.reporting():
                    loop.look()
            if self.source == PHOTO and self.rig.corners:
                self.scan_afresh()
            loop.start()

    def close(self) -> None:
        if self.loop:
            self.loop.stop()
        self.maintenance.stop()
        self.session.close()

    def insist_on_reading(self, database: Database) -> None:
        """Before it takes the place of the store's."""
        settings = SettingsStore(database)
        try:
            settings.record(self._owner, "rig", self.rig)
            settings.record(self._owner, "kit", self.kit)
        except DamagedError:
            raise InputError("its set-up or collection is damaged") from None

    def replace_everything(self, database: Database) -> str | None:
        """Gives the reason, if the camera that the new set-up names cannot be had."""
        known = self._known
        self.attach(None, Optics())
        with self.session.changed:
            self.store.database.replace_with(database)
            self.session.load()
        self._uncover_tags()
        self.rig, self.edition = self.record("rig", Rig()), self.edition + 1
        try:
            self.open(self._usual_source, known if self._given_source else None)
        except InputError as problem:
            self.open(None)
            return str(problem)
        return None

    def scan_afresh(self) -> None:
        if self.loop:
            with self.loop.reporting():
                corners = self.source == PHOTO and self.rig.corners
                scanner = MarkedPhoto(self.frame, self.kit, corners) if corners else Scanner(self.kit, self.optics)
                self.loop.scan_with(scanner)

    def forget_given_lens(self) -> None:
        self._known = replace(self._known, lens=None)

    def change_rig(self, **fields: Any) -> None:
        rig = Rig.model_validate(dict(self.rig) | fields)
        self.keep("rig", rig)
        self.rig = rig

    def change_kit(self, kit: Kit) -> None:
        """For a table that is as it was."""
        self.session.keep_kit(kit)
        self.edition += 1
        if self.session.camera_state.simulation:
            self.session.camera_state.simulation.restock(kit)
        self.scan_afresh()

    def change_table(self, kit: Kit, terrain: Sequence[Terrain]) -> None:
        """Start a new battle on this terrain, as every place now means something else."""
        is_simulated = self.session.camera_state.simulation is not None
        if is_simulated:
            self.attach(None, Optics())
        with self.loop.scanning if self.loop else nullcontext():
            with self.session.acting():
                self.session.keep_kit(kit)
                self.session.camera_state.sighting = None
                self.session.start_afresh(terrain)
                opening = self.session.game.state.table.terrain
                if missing := [piece for piece in terrain if all(piece.id != each.id for each in opening)]:
                    self.session.game.edit([Set.terrain((*opening, *missing), "")])
            self.keep_picture(BARE_TABLE, None)
            self.change_rig(tape_check=None)
            self.scan_afresh()
        if is_simulated:
            self.open(SIMULATED)

    def record(self, name: str, usual: Model) -> Model:
        return self.store.settings.record(self._owner, name, usual)

    def keep(self, name: str, record: BaseModel) -> None:
        self.store.settings.keep(self._owner, name, record.model_dump(mode="json", by_alias=True))
        self.edition += 1

    def picture(self, name: str) -> bytes | None:
        return self.store.settings.picture(self._owner, name)

    def picture_names(self) -> set[str]:
        return self.store.settings.picture_names(self._owner)

    def keep_picture(self, name: str, picture: bytes | None) -> None:
        self.store.settings.keep_picture(self._owner, name, picture)
        self.edition += 1

    def _uncover_tags(self) -> None:
        if (kit := with_tags_uncovered(self.kit, self._original_kit)).as_json() != self.kit.as_json():
            self.session.keep_kit(kit)

    def _camera(self, source: str | None, given: Optics, pi: PiSettings) -> tuple[Camera | None, Optics]:
        if source is None or source == DRAWN:
            return None, given
        if source == SIMULATED:
            with self.session.changed:
                simulation = simulated_camera(self.kit, self.session.game.shown.table)
            return simulation, Optics(simulation.pose.lens)
        if source == PHOTO:
            photo = decode_photo(BytesIO(self.picture(PHOTO) or b""), "your photo")
            return StillCamera("Your photo", photo), given
        calibration = self.rig.calibrations.get(source)
        focus = calibration.focus if pi.focus is None and calibration else pi.focus
        settings = PiSettings(focus, pi.mains_hz or self.rig.preferences.mains_hz)
        camera, optics = choose_camera(source, self._with_the_rig(given, source), settings)
        return camera, replace(given, preset=optics.preset)

    def _with_the_rig(self, known: Optics, source: str | None) -> Optics:
        calibration, height_mm = self.rig.calibrations.get(source or ""), self.rig.preferences.camera_height_mm
        height = height_mm / MM_PER_INCH if height_mm and source != PHOTO else None
        return Optics(known.lens or (calibration.lens if calibration else None), known.preset, known.height or height)


def new_id(kind: str) -> str:
    """Never one that has been deleted, which a favourite layout or an open form may still name."""
    return f"{kind}-{secrets.token_hex(4)}"


class Command(Frozen):
    """Something that the player asks of the workshop."""

    @abstractmethod
    def run(self, app: App) -> Json | None: ...
