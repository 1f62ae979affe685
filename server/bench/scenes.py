"""Draws made-up tables for the benchmarks, at a Camera Module 3's full size."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np

from calibration.lens import Lens
from calibration.pose import Pose
from engine.table.arrays import length
from engine.table.pieces import Figure, Table
from engine.table.resting import resting_place
from server.demo import demo_kit, opening_layout
from vision.frames import Image
from vision.kit import Kit
from vision.simulation.painter import Painter
from vision.simulation.rig import BARREL, overhead

SENSOR, FOCAL = (4608, 2592), 3386


@dataclass(frozen=True)
class Scene:
    name: str
    figures: int
    side: int
    light: float = 1.0
    noise: float = 3.0
    step: float | None = None
    """How far north the one figure is moved. Without it, it goes anywhere."""
    counters: int = 0
    """The number of bright, lettered squares that clutter the mat."""


DEFAULT_SCENE = Scene("14 figures", 14, 36)


class Footage(NamedTuple):
    """Holds a made-up table's frames. Each pair is of the table as it is, and with one figure moved."""

    kit: Kit
    lens: Lens
    truths: tuple[Table, Table]
    frames: tuple[list[Image], list[Image]]


def render_footage(scene: Scene) -> Footage:
    demo = demo_kit().as_json()
    demo["terrain"] = [piece for piece in demo["terrain"] if "at" in piece]
    for piece in demo["terrain"]:
        piece["at"] = [along + (scene.side - 36) / 2 for along in piece["at"]]
    for anchor in demo["anchors"]:
        anchor["at"] = [along if along < 18 else along + scene.side - 36 for along in anchor["at"]]
    figures = [_trooper(code) for code in range(100, 100 + scene.figures)]
    kit = Kit.model_validate(demo | {"size": [scene.side] * 2, "dictionary": "DICT_4X4_250", "figures": []})
    table = opening_layout(kit)
    kit = Kit.model_validate(kit.as_json() | {"figures": figures})

    rng = random.Random(1)
    for figure in kit.figures:
        table = table.including(_somewhere_clear(table, figure.untagged(), rng))
    moved = table.including(_somewhere_clear(table, kit.figures[0].untagged(), rng))

    if scene.step:
        x, y = table.figures[0].at
        x, y, z = resting_place(table, table.figures[0], (x, y + scene.step))
        moved = table.including(table.figures[0].model_copy(update={"at": (x, y), "elevation": z}))
    aimed = overhead(kit.size, height=FOCAL * (scene.side + 5) / SENSOR[1], tilt=2, roll=1)
    pose = Pose(Lens.ideal(SENSOR, FOCAL, BARREL), aimed.rotation, aimed.position)
    painter = Painter(kit, pose, noise=0)
    noise = np.random.default_rng(1)
    counters = _counters(scene.counters, kit, pose, (table, moved))

    def frames(truth: Table) -> list[Image]:
        picture = painter.paint(truth).grey * np.float32(scene.light)
        picture = np.where(counters, counters, picture)
        grainy = (picture + noise.standard_normal(picture.shape, np.float32) * scene.noise for _ in range(3))
        return [cv2.convertScaleAbs(np.maximum(each, 0)) for each in grainy]

    return Footage(kit, pose.lens, (table, moved), (frames(table), frames(moved)))


def _counters(count: int, kit: Kit, pose: Pose, tables: Sequence[Table]) -> Image:
    """Draw lettered counters, about as large as tags, wherever they cover none. The rest of the picture is 0."""
    picture, rng = np.zeros(SENSOR[::-1], dtype=np.uint8), random.Random(1)
    taken = [(*anchor.at, 0.0) for anchor in kit.anchors]
    taken += [(*figure.at, figure.elevation or 0) for table in tables for figure in table.figures]
    tags = {piece.id: piece.tags for piece in kit.terrain}
    for piece in tables[0].terrain:
        place = piece.extras["at"], piece.extras["heading"], piece.elevation
        taken += [tag.placed(*place).mean(axis=0) for tag in tags[piece.id]]
    pixels, inch = pose.image_from_table(np.array(taken)), FOCAL / pose.position[2]
    while count:
        at = pose.image_from_table(np.array([rng.uniform(0, kit.size[0]), rng.uniform(0, kit.size[1]), 0]))
        if length(pixels - at).min() > 2 * inch:
            (x, y), half = at.astype(int).tolist(), int(rng.uniform(0.2, 0.4) * inch)
            cv2.rectangle(picture, (x - half, y - half), (x + half, y + half), 240, cv2.FILLED)
            corner = x - 2 * half // 3, y + 2 * half // 3
            cv2.putText(picture, rng.choice("ABDOPQR04689#&@"), corner, 0, half / 15, 25, half // 5, cv2.LINE_AA)
            count -= 1
    return picture


def _trooper(code: int) -> dict[str, Any]:
    tabs = [{"tag": code, "size_mm": 10, "offset_mm": [0, y], "turn": turn} for y, turn in ((-19.5, 0), (19.5, 180))]
    return {"id": f"trooper-{code}", "side": "enemy", "tags": tabs}


def _somewhere_clear(table: Table, fields: dict[str, Any], rng: random.Random) -> Figure:
    """Place a figure at random where the camera can see it, with room for its tabs."""
    while True:
        at = rng.uniform(3, table.size[0] - 3), rng.uniform(3, table.size[1] - 3)
        figure = Figure.model_validate(fields | {"at": at, "heading": rng.uniform(0, 180)})
        x, y, z = resting_place(table, figure.model_copy(update={"base_mm": 75}), at)
        is_under_cover = any(
            piece.elevation > z and np.hypot(*np.subtract(piece.extras["at"], (x, y))) < 4 for piece in table.terrain
        )
        # On a crate it would stand on the crate's own tag.
        if not is_under_cover and z in (0, 3):
            return figure.model_copy(update={"at": (x, y), "elevation": z})
