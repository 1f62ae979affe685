"""One camera's frames, in order, to tables."""

from dataclasses import dataclass

import numpy as np
import shapely

from calibration.lens import CalibrationError
from calibration.pose import Pose
from engine.table.arrays import Floats
from engine.table.pieces import Figure, Table
from engine.table.records import InputError
from engine.table.scene import Scene, scene_of
from engine.table.terrain import Terrain
from vision.anchors import Optics, expected_anchors, pose_from_anchors, search_for_anchors, still_fits
from vision.frames import Box, Frame
from vision.kit import Kit, KitPiece
from vision.locating import locate
from vision.reading import Sighting
from vision.reading.fitted import FittedReader
from vision.tracker import Track, follow

CROP_MARGIN = 1.0


@dataclass(frozen=True, eq=False)
class Scan:
    table: Table
    """Each piece also has `at`, `heading` and `seen`."""
    pose: Pose
    warning: str | None = None


class Scanner:
    def __init__(self, kit: Kit, optics: Optics) -> None:
        self._kit, self._optics = kit, optics
        self._reader = FittedReader(kit)
        self._sheets = {piece.id: piece.sheet for piece in kit.terrain}
        self._pose: Pose | None = None
        self._anchor_pixels: dict[int, Floats] = {}
        self._tracks: dict[int, Track] = {}

    def scan(self, frame: Frame) -> Scan:
        """Once the table has been found, a frame that loses it gives a warning and holds every piece."""
        warning = None
        try:
            if self._optics.lens:
                self._optics.lens.check_fits(frame.size)
        except CalibrationError as problem:
            raise InputError(f"{frame.name}: {problem}") from None
        try:
            pose = self._find_table(frame)
            sightings = self._reader.search(frame.grey, pose, [self._crop(frame, pose)])
        except CalibrationError as problem:
            if self._pose is None:
                raise InputError(f"{frame.name}: {problem}") from None
            pose, sightings, warning = self._pose, [], f"{frame.name}: {problem}"
        return Scan(self._track(pose, sightings), pose, warning)

    def _find_table(self, frame: Frame) -> Pose:
        kit, optics = self._kit, self._optics
        if self._pose and self._pose.lens.image_size == frame.size:
            anchors = self._reader.confirm(frame.grey, expected_anchors(kit, self._pose))
            if still_fits(self._pose, kit, anchors, self._anchor_pixels):
                return self._pose
        rough, traced = pose_from_anchors(kit, search_for_anchors(frame, kit), optics, frame.size)
        guesses = {seen.tag: seen for seen in (*expected_anchors(kit, rough), *(seen for _, seen in traced))}
        anchors = self._reader.confirm(frame.grey, list(guesses.values()))
        self._pose, matches = pose_from_anchors(kit, anchors, optics, frame.size)
        self._anchor_pixels = {anchor.tag: seen.corners.mean(axis=0) for anchor, seen in matches}
        return self._pose

    def _crop(self, frame: Frame, pose: Pose) -> Box:
        xs, ys = np.linspace((-CROP_MARGIN,) * 2, np.array(self._kit.size) + CROP_MARGIN, 5).T
        heights = [0, min(self._kit.highest_tag, pose.position[2] / 3)]
        pixels = pose.image_from_table(np.stack(np.meshgrid(xs, ys, heights), axis=-1).reshape(-1, 3))
        return Box(*np.clip([pixels.min(axis=0), pixels.max(axis=0)], 0, frame.size).astype(int).ravel().tolist())

    def _track(self, pose: Pose, sightings: list[Sighting]) -> Table:
        kit, terrain = self._kit, dict[str, Terrain]()
        # Large pieces first, as the small ones may stand on them.
        for piece in sorted(kit.terrain, key=lambda piece: -shapely.Polygon(piece.outline).area):
            if track := self._follow(piece, sightings, pose, scene_of(tuple(terrain.values()))):
                place = track.placement
                terrain[piece.id] = piece.put_down(place.at, place.heading, place.elevation)
        scene = scene_of(tuple(terrain.values()))
        figures = [
            Figure.model_validate(figure.untagged() | vars(track.placement) | {"seen": track.seen})
            for figure in kit.figures
            if (track := self._follow(figure, sightings, pose, scene))
        ]
        placed = [
            terrain[piece.id].model_copy(update={"seen": self._tracks[id(piece)].seen})
            for piece in kit.terrain
            if piece.id in terrain
        ]
        return Table(
            size=kit.size, terrain=tuple(placed), figures=tuple(figures), units=kit.units, objectives=kit.objectives
        )

    def _follow(self, piece: KitPiece, sightings: list[Sighting], pose: Pose, scene: Scene) -> Track | None:
        found = locate(piece, sightings, pose, scene, self._sheets)
        if found and not all(0 <= along <= side for along, side in zip(found.at, self._kit.size, strict=True)):
            found = None
        if track := follow(piece, self._tracks.get(id(piece)), found):
            self._tracks[id(piece)] = track
        return track
