"""What the camera last saw, and whether that still holds."""

from engine.table.pieces import Figure
from engine.table.terrain import Terrain
from vision.cameras import Camera
from vision.cameras.simulated import SimulatedCamera
from vision.frames import Frame
from vision.scanner import Scan

PICTURE_SECONDS = 1.0


class CameraState:
    """A session's, and changed only under its lock."""

    def __init__(self) -> None:
        self.frames = 0
        self.look_through(None)

    def look_through(self, camera: Camera | None) -> None:
        self.camera = camera
        self.trouble: str | None = None
        self.sighting: tuple[Frame, Scan] | None = None
        self.is_blind = self.has_ended = False

    def has_news(self, frame: Frame, scan: Scan) -> bool:
        """A live camera gives many frames a second. The tablet hears of those that bring news, and of a few others."""
        if not self.sighting or scan.table is not self.sighting[1].table or _trouble_in(scan) != self.trouble:
            return True
        now, last = frame.taken, self.sighting[0].taken
        return now is None or last is None or not 0 <= now - last < PICTURE_SECONDS

    def take_in(self, frame: Frame, scan: Scan) -> None:
        self.sighting, self.trouble = (frame, scan), _trouble_in(scan)
        self.frames, self.is_blind = self.frames + 1, False

    @property
    def is_live(self) -> bool:
        """Whether more pictures are to come."""
        return self.camera is not None and not self.has_ended

    @property
    def simulation(self) -> SimulatedCamera | None:
        return self.camera if isinstance(self.camera, SimulatedCamera) else None

    @property
    def miniatures(self) -> dict[str, Figure]:
        """Those that the camera has found, whether or not it sees them now."""
        return self._scan.miniatures if self._scan else {}

    @property
    def miniatures_in_view(self) -> dict[str, Figure]:
        return {name: each for name, each in self.miniatures.items() if each.extras["seen"]}

    @property
    def terrain_in_view(self) -> dict[str, Terrain]:
        return {name: each for name, each in self._terrain.items() if each.extras["seen"]}

    def sight_of(self, figure: Figure) -> dict[str, bool]:
        """Whether the camera has its miniature `seen` or `lifted` off. One that it has not found yet is neither."""
        return _presence(self.miniatures.get(figure.miniature or ""))

    def sight_of_terrain(self, piece: Terrain) -> dict[str, bool]:
        return _presence(self._terrain.get(piece.id))

    def is_watching(self, figure: Figure) -> bool:
        """Whether the camera would notice its miniature being moved. If not, it is moved by finger."""
        return not self.has_ended and self.sight_of(figure)["seen"]

    @property
    def _scan(self) -> Scan | None:
        return self.sighting[1] if self.sighting and not self.is_blind else None

    @property
    def _terrain(self) -> dict[str, Terrain]:
        return {piece.id: piece for piece in self._scan.table.terrain} if self._scan else {}


def _trouble_in(scan: Scan) -> str | None:
    return "; ".join(scan.warnings) or None


def _presence(piece: Figure | Terrain | None) -> dict[str, bool]:
    return {flag: bool(piece and piece.extras[flag]) for flag in ("seen", "lifted")}
