"""A camera over a table that exists only in memory. Its pictures are read like any others."""

from threading import Event, RLock

import numpy as np

from calibration.pose import Pose
from engine.table.arrays import unit_vectors
from engine.table.pieces import Figure, Table
from engine.table.records import Point
from engine.table.resting import resting_place
from engine.table.scene import scene_of
from engine.table.shapes import Base
from vision.frames import Frame
from vision.kit import Kit
from vision.simulation.painter import Painter

TAB_REACH = 0.3


class SimulatedCamera:
    label = "Simulated camera"
    is_live = False

    def __init__(self, kit: Kit, table: Table, pose: Pose, idle_seconds: float = 3.0) -> None:
        self.kit, self.pose, self._lock = kit, pose, RLock()
        self.table = table
        """The true positions of the pieces."""
        self._painter, self._idle_seconds = Painter(kit, pose), idle_seconds
        self._changed, self._closed = Event(), False
        self._changed.set()

    def locked(self) -> RLock:
        """Return a lock that keeps pictures from being taken while several pieces are moved."""
        return self._lock

    def set_kit(self, kit: Kit) -> None:
        with self._lock:
            self.kit = kit
            self._painter.set_kit(kit)
        self._changed.set()

    def lay_out(self, table: Table) -> None:
        self.table = table
        self._changed.set()

    def put(self, figure_id: str, at: Point, level: float | None = None) -> None:
        """Move a miniature as a hand would: to where it can stand, with its tabs turned clear."""
        figure = self.table.figure(figure_id)
        x, y, z = resting_place(self.table, figure, at, level)
        moved = figure.model_copy(update={"at": (x, y), "elevation": z})
        self.lay_out(self.table.including(moved.model_copy(update={"heading": self._clear_heading(moved, z)})))

    def read(self) -> Frame | None:
        self._changed.wait(self._idle_seconds)
        with self._lock:
            self._changed.clear()
            return None if self._closed else self._painter.paint(self.table)

    def pause(self) -> None:
        self._changed.set()

    def close(self) -> None:
        self._closed = True
        self._changed.set()

    def _clear_heading(self, figure: Figure, z: float) -> float:
        if not figure.base.is_round:
            return figure.heading
        headings = np.arange(0, 360, 15)
        tabs = figure.at + unit_vectors(len(headings), np.pi / 2) * (figure.base.radius + TAB_REACH)
        room = [np.full(len(tabs), 1.0), *np.minimum(tabs, np.array(self.table.size) - tabs).T]
        pixels = self.pose.image_from_table(np.insert(tabs, 2, z, axis=1))
        for feature in scene_of(self.table.terrain).features:
            if feature.is_solid and feature.top > z + 0.2:
                in_front = self.pose.table_from_image(pixels, feature.top)
                outline = feature.walls if feature.kind == "interior" else feature.footprint
                room += [outline.distance(tabs), outline.distance(in_front)]
        others = (other for other in self.table.figures if other.id != figure.id)
        room += [other.base.gap(Base(), tabs - other.at) - TAB_REACH for other in others]
        clear = np.min(room, axis=0)
        opposite = np.roll(clear, len(clear) // 2)
        return float(headings[(np.maximum(clear, opposite) + 0.5 * np.minimum(clear, opposite)).argmax()])
