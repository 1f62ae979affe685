"""Made-up terrain for simulated battles."""

import math
from random import Random
from typing import Any

import shapely

from engine.table.pieces import Size, Table
from engine.table.terrain import Terrain

PIECES_A_SQUARE_INCH = 14 / 36**2
EDGE = 3
TRIES = 40


def generated_table(seed: int, size: Size = (36, 36), pieces: int | None = None) -> Table:
    """Make a table with pieces of every kind at any angle, off the sides' edges and apart from each other."""
    random = Random(seed)
    wanted = pieces or round(PIECES_A_SQUARE_INCH * size[0] * size[1])
    ground = shapely.box(0.5, EDGE, size[0] - 0.5, size[1] - EDGE)
    terrain: list[Terrain] = []
    for _ in range(wanted * TRIES):
        fields = _piece(random)
        name = f"{fields['name']} {len(terrain) + 1}"
        at = random.uniform(0, size[0]), random.uniform(0, size[1])
        piece = Terrain.model_validate(fields | {"id": name}).placed(at, random.uniform(0, 360), 0)
        shape, room = shapely.Polygon(piece.outline), random.choice([0.3, 1.5, 1.5])
        if ground.covers(shape) and all(shape.distance(shapely.Polygon(other.outline)) > room for other in terrain):
            terrain.append(piece)
        if len(terrain) == wanted:
            break
    return Table(size=size, terrain=tuple(terrain))


def _piece(random: Random) -> dict[str, Any]:
    x, y = random.uniform(1.5, 3), random.uniform(1.3, 2.3)
    openings = [
        {"kind": "door", "from": (-0.7, -y), "to": (0.7, -y)},
        {"kind": "window", "from": (x, -0.6), "to": (x, 0.6)},
        {"kind": "window", "from": (-0.6, y), "to": (0.6, y)},
    ]
    wall = {
        "name": "wall",
        "kind": "linear",
        "outline": _box(x + 0.5, 0.15),
        "height": random.choice([0.75, 0.75, 1.5]),
    }
    return random.choice(
        [
            wall,
            wall,
            {"name": "wood", "kind": "area", "outline": _oval(x + 0.5, y + 0.5), "difficult": True},
            {"name": "rubble", "kind": "area", "outline": _oval(x, y), "difficult": True, "height": 1},
            {
                "name": "pool",
                "kind": "field",
                "outline": _oval(x, y),
                "difficult": True,
                "impassable": random.random() < 0.4,
            },
            {"name": "tree", "kind": "individual", "outline": _oval(0.4, 0.4), "height": 3},
            {"name": "crate", "kind": "block", "outline": _box(0.9, 0.9), "height": 1},
            {"name": "container", "kind": "block", "outline": _box(x, 1.1), "height": 2.2},
            {
                "name": "hill",
                "kind": "block",
                "outline": _oval(x + 1.5, y + 1.5),
                "crest": _oval(x / 2, y / 2),
                "height": 1.2,
            },
            {"name": "ruin", "kind": "interior", "outline": _box(x, y), "openings": openings},
        ]
    )


def _box(x: float, y: float) -> list[tuple[float, float]]:
    return [(-x, -y), (x, -y), (x, y), (-x, y)]


def _oval(x: float, y: float) -> list[tuple[float, float]]:
    return [(x * math.cos(math.tau * step / 10), y * math.sin(math.tau * step / 10)) for step in range(10)]
