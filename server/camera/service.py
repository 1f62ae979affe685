"""Opens the camera that the set-up names, and runs its loop."""

from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from threading import Lock
from typing import Any

from calibration.collecting import Collector
from calibration.optics import Optics
from engine.table.records import MM_PER_INCH, InputError
from server.battle.session import BattleSession
from server.camera.loop import CameraLoop
from server.camera.rig import DRAWN, PHOTO, SIMULATED, Rig, can_be_picked
from server.camera.state import CameraState, ScannedFrame
from server.collection.kit_store import KitStore
from server.demo.hand import simulated_camera
from server.storage.database import StorageError
from server.storage.setup_settings import SetupSettings
from vision.cameras import Camera
from vision.cameras.choosing import CameraSettings, choose_camera, is_a_device, lasting_source
from vision.cameras.controls import Controls
from vision.cameras.photos import StillCamera
from vision.frames import Frame, decode_photo
from vision.marked import MarkedPhoto
from vision.scanner import Scanner


class CameraService:
    rig: Rig

    def __init__(
        self, settings: SetupSettings, kits: KitStore, session: BattleSession, state: CameraState, source: str | None
    ) -> None:
        """Load the set-up.

        `source`, from the command line, applies until the player picks another, and is not stored.
        """
        self._settings, self._kits, self._session, self._given_source = settings, kits, session, source
        self.state = state
        self._rig_lock, self._given_settings = Lock(), CameraSettings()
        self._load_rig()
        self.source = self._default_source
        self.loop: CameraLoop | None = None
        self.collector: Collector | None = None
        self._known, self._is_running = Optics(), False

    @property
    def is_live(self) -> bool:
        """Whether it is a device or a video that is still giving pictures."""
        return bool(self.loop and self.loop.camera.is_live and self.state.is_live)

    @property
    def controls(self) -> Controls | None:
        """The controls of a Pi camera or a webcam."""
        return self.loop.controls if self.loop else None

    @property
    def is_marked(self) -> bool:
        """Whether it is a photo whose corners were marked by hand, in which no anchor is looked for."""
        return self.source == PHOTO and bool(self.rig.corners)

    @property
    def takes_a_lens(self) -> bool:
        """Whether a lens file would be used. A photo whose corners were marked by hand has no use for one."""
        if self.source == PHOTO:
            return not self.rig.corners
        return self.loop is not None and self.source != SIMULATED

    @property
    def optics(self) -> Optics:
        return self._with_the_rig(self._known, self.source)

    @property
    def frame(self) -> Frame:
        """The newest frame, or an InputError that says why there is none."""
        if self._session.is_resting and self.is_live:
            raise InputError("the camera rests while the battle is paused")
        frame = self.loop.frame if self.loop else None
        if frame is None:
            raise InputError(self.state.trouble or "there is no picture yet")
        return frame

    @property
    def scanned_frame(self) -> ScannedFrame:
        """The newest frame, and the last scan that found the table."""
        frame, last = self.frame, self.state.last_scan
        if last is None or last.frame.size != frame.size:
            raise InputError("the camera has not found the table yet; see the set-up's Table step")
        return ScannedFrame(frame, last.scan)

    def open(self, source: str | None, given: Optics | None = None, settings: CameraSettings | None = None) -> None:
        """Change to that source. If it is refused, the camera that there was carries on."""
        settings = settings or CameraSettings()
        camera, known = self._camera(source, given or Optics(), settings)
        self.source, self._given_settings = source, settings
        self.attach(camera, known)

    def reopen(self, **changes: Any) -> None:
        """Open the same camera again, with these changes to its settings. The rest of what was given still holds."""
        self.open(self.source, self._known, replace(self._given_settings, **changes))

    def focus_again(self) -> None:
        self.change_rig(focus={source: each for source, each in self.rig.focus.items() if source != self.source})
        self.reopen(focus=None)

    def attach(self, camera: Camera | None, known: Optics) -> None:
        """Change to a camera that is already open."""
        self.stop()
        self._known, self.loop, self.collector = known, None, None
        self._session.set_camera(camera)
        if camera:
            scanner = Scanner(self._kits.kit, self.optics)
            self.loop = CameraLoop(camera, scanner, self._session, is_a_device=is_a_device(self.source or ""))
        if self._is_running:
            self.start()

    def start(self) -> None:
        self._is_running = True
        if loop := self.loop:
            if not (loop.camera.is_live or loop.frame):
                with loop.reporting():
                    loop.read_frame()
            if self.is_marked:
                self.rescan()
            loop.start()

    def stop(self) -> None:
        if self.loop:
            self.loop.stop()

    def detach(self) -> Optics:
        """Close the camera, and return what was known of its lens."""
        known = self._known
        self.attach(None, Optics())
        return known

    def reload(self, known: Optics) -> str | None:
        """Read the stored set-up again and open its camera. If that cannot be opened, return the reason."""
        self._load_rig()
        try:
            self.open(self._default_source, known if self._given_source else None)
        except InputError as problem:
            self.open(None)
            return str(problem)
        return None

    def between_frames(self) -> AbstractContextManager[object]:
        """Return a context during which no other thread scans a frame."""
        return self.loop.scanning if self.loop else nullcontext()

    def rescan(self) -> None:
        """Forget what has been tracked, and scan the newest frame with the present kit and lens."""
        if self.loop:
            with self.loop.reporting():
                kit, corners = self._kits.kit, self.source == PHOTO and self.rig.corners
                self.loop.scan_with(MarkedPhoto(self.frame, kit, corners) if corners else Scanner(kit, self.optics))

    def forget_given_lens(self) -> None:
        self._known = replace(self._known, lens=None)

    def change_rig(self, **fields: Any) -> None:
        with self._rig_lock:
            rig = Rig.model_validate(dict(self.rig) | fields)
            self._settings.keep("rig", rig)
            self.rig = rig

    def _load_rig(self) -> None:
        """Read the stored set-up. A webcam that was stored by its number takes its lasting name."""
        rig = self.rig = self._settings.record("rig", Rig())
        if rig.source and (name := lasting_source(rig.source)) != rig.source:
            calibration = {name: rig.calibrations[rig.source]} if rig.source in rig.calibrations else {}
            with suppress(StorageError):
                self.change_rig(source=name, calibrations=rig.calibrations | calibration)

    def _save_focus(self, source: str, focus: float) -> None:
        self.change_rig(focus=self.rig.focus | {source: focus})

    @property
    def _default_source(self) -> str | None:
        """Only the command line can name a file. A stored set-up that does has come in with someone's backup."""
        picked = self.rig.source
        return self._given_source or (picked if picked and can_be_picked(picked) else None)

    def _camera(self, source: str | None, given: Optics, settings: CameraSettings) -> tuple[Camera | None, Optics]:
        if source is None or source == DRAWN:
            return None, given
        if source == SIMULATED:
            with self._session.changing():
                simulation = simulated_camera(self._kits.kit, self._session.game.shown.table)
            return simulation, Optics(simulation.pose.lens)
        if source == PHOTO:
            photo = decode_photo(BytesIO(self._settings.picture(PHOTO) or b""), "your photo")
            return StillCamera("Your photo", photo), given
        calibration = self.rig.calibrations.get(source)
        known = settings.focus, calibration.focus if calibration else None, self.rig.focus.get(source)
        focus = next((each for each in known if each is not None), None)
        mains_hz = settings.mains_hz or self.rig.preferences.mains_hz
        settings = CameraSettings(focus, mains_hz, partial(self._save_focus, source))
        camera, optics = choose_camera(source, self._with_the_rig(given, source), settings)
        return camera, replace(given, preset=optics.preset)

    def _with_the_rig(self, known: Optics, source: str | None) -> Optics:
        """Fill in what is not known of the lens and its height from the stored set-up."""
        calibration, height_mm = self.rig.calibrations.get(source or ""), self.rig.preferences.camera_height_mm
        height = height_mm / MM_PER_INCH if height_mm and source != PHOTO else None
        lens = known.lens or (calibration.lens if calibration else None)
        if lens and source == PHOTO and self.rig.photo:
            lens = self.rig.photo.adapted(lens)
        return Optics(lens, known.preset, known.height or height)
