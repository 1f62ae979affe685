"""What the camera last saw, and whether that still holds."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.table.pieces import Figure
from engine.table.terrain import Terrain
from vision.cameras import Camera
from vision.cameras.simulated import SimulatedCamera
from vision.frames import Frame
from vision.observations import MiniatureObservation, Observation, Observations, Presence, TerrainObservation
from vision.scanner import Scan

PICTURE_SECONDS = 1.0


class ScannedFrame(NamedTuple):
    frame: Frame
    scan: Scan


class CameraState:
    """The camera and its last scan. It is changed only under the session's lock."""

    def __init__(self) -> None:
        self.frames = 0
        self.set_camera(None)

    def set_camera(self, camera: Camera | None) -> None:
        self.camera = camera
        self.trouble: str | None = None
        self.last_scan: ScannedFrame | None = None
        self.has_failed = self.has_ended = False

    def has_news(self, frame: Frame, scan: Scan) -> bool:
        """Say whether tablets should be sent this frame: if anything has changed, or the last picture is old."""
        last = self.last_scan
        if not last or scan.observations is not last.scan.observations or _trouble_in(scan) != self.trouble:
            return True
        now, then = frame.taken, last.frame.taken
        return now is None or then is None or not 0 <= now - then < PICTURE_SECONDS

    def record_scan(self, frame: Frame, scan: Scan) -> None:
        self.last_scan, self.trouble = ScannedFrame(frame, scan), _trouble_in(scan)
        self.frames, self.has_failed = self.frames + 1, False

    @property
    def is_live(self) -> bool:
        """Whether more pictures are to come."""
        return self.camera is not None and not self.has_ended

    @property
    def simulation(self) -> SimulatedCamera | None:
        return self.camera if isinstance(self.camera, SimulatedCamera) else None

    @property
    def observations(self) -> Observations | None:
        """What the last scan found. It is None before the first, and while the camera is failing."""
        return self.last_scan.scan.observations if self.last_scan and not self.has_failed else None

    @property
    def miniatures(self) -> Mapping[str, MiniatureObservation]:
        """The miniatures that the camera has found, whether or not it sees them now."""
        return self.observations.miniatures if self.observations else {}

    @property
    def miniatures_in_view(self) -> dict[str, MiniatureObservation]:
        return self.observations.miniatures_in_view if self.observations else {}

    @property
    def terrain_in_view(self) -> dict[str, TerrainObservation]:
        return self.observations.terrain_in_view if self.observations else {}

    def presence_of(self, piece: Figure | Terrain) -> Presence:
        """Say whether a terrain piece or a figure's miniature is in view. One that has not been found is hidden."""
        found: Observation | None
        if isinstance(piece, Figure):
            found = self.miniatures.get(piece.miniature or "")
        else:
            found = self.observations.terrain.get(piece.id) if self.observations else None
        return found.presence if found else Presence.HIDDEN

    def is_watching(self, figure: Figure) -> bool:
        """Say whether the camera would notice the figure's miniature being moved. If not, it is moved by finger."""
        return not self.has_ended and self.presence_of(figure) is Presence.SEEN


def _trouble_in(scan: Scan) -> str | None:
    return "; ".join(scan.warnings) or None
