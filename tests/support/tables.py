"""Short ways to write tables in tests."""

import math
import random

import shapely
import shapely.affinity

from engine.table.pieces import Figure, Table
from engine.table.scene import scene_of

RADIUS = 25 / 25.4 / 2


def box(left, near, right, far):
    return [[left, near], [right, near], [right, far], [left, far]]


def piece(kind, outline, **fields):
    return {"id": kind, "kind": kind, "outline": outline, **fields}


def opening(kind, start, end, **fields):
    return {"kind": kind, "from": start, "to": end, **fields}


def crew(name, x, y, /, **fields):
    return {"id": name, "side": "player", "at": [x, y], **fields}


def foe(name, x, y, /, **fields):
    return {"id": name, "side": "enemy", "at": [x, y], **fields}


def table_of(*things, size=(36, 36), **fields):
    terrain, figures = ([thing for thing in things if key in thing] for key in ("kind", "side"))
    return Table.model_validate({"size": size, "terrain": terrain, "figures": figures, **fields})


def stance(table, x, y, **fields):
    return scene_of(table.terrain).stance(Figure.model_validate(crew("someone", x, y, **fields)))


def footprint(figure):
    """Worked out apart from the engine's own shapes, to check them."""
    if not isinstance(figure.base_mm, tuple):
        return shapely.Point(figure.at).buffer(figure.base_mm / 50.8, quad_segs=64)
    x, y = (side / 50.8 for side in figure.base_mm)
    unit = shapely.Point(0, 0).buffer(1, quad_segs=64) if figure.base_shape else shapely.box(-1, -1, 1, 1)
    turned = shapely.affinity.rotate(shapely.affinity.scale(unit, x, y), figure.heading, origin=(0, 0))
    return shapely.affinity.translate(turned, *figure.at)


def random_table(seed, pieces=12, figures=6, size=30):
    """Pieces of every kind at any angle, and figures of both sides standing clear of the solids."""
    rng = random.Random(seed)
    terrain, taken = [], []
    while len(terrain) < pieces:
        kind = rng.choice(["linear", "linear", "area", "field", "individual", "block", "block", "interior"])
        width, depth = {"linear": (rng.uniform(3, 7), 0.3), "individual": (0.7, 0.7)}.get(
            kind, (rng.uniform(2.5, 5), rng.uniform(2.5, 5))
        )
        x, y, angle = rng.uniform(2, size - 2), rng.uniform(2, size - 2), rng.uniform(0, math.tau)

        def placed(u, v, x=x, y=y, angle=angle):
            return [x + u * math.cos(angle) - v * math.sin(angle), y + u * math.sin(angle) + v * math.cos(angle)]

        outline = [placed(u, v) for u, v in box(-width / 2, -depth / 2, width / 2, depth / 2)]
        if any(shapely.Polygon(outline).distance(other) < 0.3 for other in taken):
            continue
        fields = {"id": f"{kind}-{len(terrain)}", "height": 0 if kind == "field" else rng.choice([0.6, 0.9, 1.5, 2.5])}
        if kind in ("area", "field"):
            fields |= {"difficult": rng.random() < 0.6, "impassable": kind == "field" and rng.random() < 0.4}
        if kind == "interior":
            fields["height"] = 3
            fields["openings"] = [
                opening("door", placed(-0.5, -depth / 2), placed(0.4, -depth / 2)),
                opening("window", placed(width / 2, -0.6), placed(width / 2, 0.6)),
            ]
        terrain.append(piece(kind, outline, **fields))
        taken.append(shapely.Polygon(outline))

    barred = [
        shape.boundary if fields["kind"] in ("block", "interior") else shape
        for shape, fields in zip(taken, terrain, strict=True)
        if fields["kind"] not in ("area", "field") or fields["impassable"]
    ]
    standing = []
    while len(standing) < figures:
        at = shapely.Point(rng.uniform(1, size - 1), rng.uniform(1, size - 1))
        if all(at.distance(shape) > 0.8 for shape in barred):
            standing.append(
                (crew, foe)[len(standing) % 2](
                    f"figure-{len(standing)}",
                    at.x,
                    at.y,
                    base_mm=rng.choice([25, 25, 32, [25, 25]]),
                    heading=rng.uniform(0, 360),
                    speed=rng.choice([4, 5, 6]),
                    ai=rng.choice(["cautious", "aggressive", "psycho", "tactical"]),
                    weapons=[rng.choice(["rifle", "hand gun", "rattle gun", "shot gun", "power claw"])],
                    stun=int(rng.random() < 0.15),
                )
            )
            barred.append(at.buffer(0.9))
    return table_of(*terrain, *standing, size=(size, size))
