"""A small tagged table under the simulated camera, where the truth is known."""

import math
from functools import cached_property

import numpy as np

from calibration.optics import Optics
from engine.table.pieces import Figure, Table
from tests.support.tables import box
from vision.kit import Kit
from vision.scanner import Scanner
from vision.simulation.painter import Painter
from vision.simulation.rig import overhead

SIDE = 20


def tag(code, size_mm, x=0, y=0, **fields):
    return {"tag": code, "size_mm": size_mm, "offset_mm": [x, y], **fields}


def trooper(code, size_mm=10, side="player", **fields):
    tabs = [tag(code, size_mm, y=-14.5 - size_mm / 2), tag(code, size_mm, y=14.5 + size_mm / 2, turn=180)]
    return {"id": f"trooper-{code}", "side": side, "tags": tabs, **fields}


def tower(code, height, **fields):
    lift = height * 25.4
    roof = [tag(code, 20, -30, 30, lift_mm=lift)]
    return {
        "id": f"tower-{code}",
        "kind": "block",
        "height": height,
        "outline": box(-2, -2, 2, 2),
        "tags": roof,
        **fields,
    }


def kit_fields(figures=(), terrain=(), dictionary="DICT_4X4_100"):
    corners = [(1.2, 1.2), (SIDE - 1.2, 1.2), (SIDE - 1.2, SIDE - 1.2), (1.2, SIDE - 1.2)]
    return {
        "format": "tablesight-kit/1",
        "size": [SIDE, SIDE],
        "dictionary": dictionary,
        "anchors": [{"tag": code, "size_mm": 40, "at": at} for code, at in enumerate(corners)],
        "figures": list(figures),
        "terrain": list(terrain),
    }


class Studio:
    def __init__(self, figures=(), terrain=(), dictionary="DICT_4X4_100", noise=3, **rig):
        self.kit = Kit.model_validate(kit_fields(figures, terrain, dictionary))
        self.pose = overhead(self.kit.size, **{"pixels_per_inch": 60, "height": 40} | rig)
        self._noise = noise
        self.scanner = Scanner(self.kit, Optics(self.pose.lens))

    @cached_property
    def painter(self):
        return Painter(self.kit, self.pose, self._noise)

    def table(self, places):
        """`places` gives the ids of the pieces that are out, each with x, y and perhaps heading and elevation."""
        poses = {name: (place[:2], *place[2:], 0, 0)[:3] for name, place in places.items()}
        return Table(
            size=self.kit.size,
            terrain=[piece.put_down(*poses[piece.id]) for piece in self.kit.terrain if piece.id in poses],
            figures=[
                Figure.model_validate(figure.untagged() | dict(zip(("at", "heading", "elevation"), pose, strict=True)))
                for figure in self.kit.figures
                if (pose := poses.get(figure.id))
            ],
        )

    def photo(self, places):
        return self.painter.paint(self.table(places))

    def scan(self, places):
        return self.scanner.scan(self.photo(places)).observations

    def pixel(self, x, y, z=0):
        return tuple(self.pose.image_from_table(np.array([x, y, z], dtype=float)).round().astype(int).tolist())


def error(found, places):
    """Return the worst distance of these pieces from their true places, in a table or in a scan's observations."""
    if isinstance(found, Table):
        at = {piece.id: piece.as_json()["at"] for piece in (*found.figures, *found.terrain)}
    else:
        at = {name: each.at for name, each in found.miniatures.items()}
        at |= {name: each.piece.pose[0] for name, each in found.terrain.items()}
    return max(math.dist(at[name], place[:2]) if name in at else math.inf for name, place in places.items())
