"""Draws the manual's diagrams of sight and cover: a plan of each situation, beside what the firer sees.

Run it with `make pictures`. The verdict on each plan is the game's own.
"""

import io
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from engine.play.display_list import display_list
from engine.play.drawings import Caption, Drawing
from engine.play.mark_drawings import LINE_PENS, draw_line
from engine.play.ruleset import Measurement
from engine.rulesets import RULE_SETS
from engine.table.pieces import Table
from server.pictures.eye_picture import eye_picture
from server.replays.canvas import Canvas
from server.replays.maps import still_map

FOLDER = Path(__file__).parent / "images" / "sight"
SIZE = 12, 8
PIXELS = 420, 280
Thing = dict[str, Any]


class Situation(NamedTuple):
    game: str
    name: str
    things: tuple[Thing, ...]

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.game}-{self.name}.png"

    @property
    def table(self) -> Table:
        terrain, figures = ([each for each in self.things if key in each] for key in ("kind", "side"))
        return Table.model_validate({"size": SIZE, "terrain": terrain, "figures": figures})

    def measured(self) -> Measurement:
        return RULE_SETS[self.game].measure(self.table, "Firer", "Target", None)


def verdict_of(shot: Measurement) -> str:
    if shot.to_hit is None:
        return "no shot" if shot.sight else "no sight"
    return "cover" if shot.cover else "open"


def piece(name: str, kind: str, left: float, near: float, right: float, far: float, **fields: Any) -> Thing:
    return {"id": name, "kind": kind, "outline": [(left, near), (right, near), (right, far), (left, far)], **fields}


def wall(x: float, near: float = 3, far: float = 7.4, **fields: Any) -> Thing:
    return piece("wall", "linear", x, near, x + 0.3, far, **fields)


def wood(left: float, near: float, right: float, far: float) -> Thing:
    return piece("wood", "area", left, near, right, far)


def firer(x: float = 1.2, y: float = 4) -> Thing:
    return {"id": "Firer", "side": "player", "at": (x, y)}


def target(x: float = 10.6, y: float = 4, **fields: Any) -> Thing:
    return {"id": "Target", "side": "enemy", "at": (x, y), **fields}


def friend(x: float, y: float) -> Thing:
    return {"id": "Friend", "side": "player", "at": (x, y)}


DEPOT = piece("depot", "block", 5.5, 4.1, 8.5, 7.2)
HEDGE = piece("hedge", "linear", 9.3, 0.8, 9.6, 5.2, cover="soft", height=0.6)
SITUATIONS = (
    Situation("five-parsecs", "near-wall", (firer(), wall(8), target())),
    Situation("five-parsecs", "far-wall", (firer(), wall(5), target())),
    Situation("five-parsecs", "own-wall", (firer(), wall(1.72, height=1.2), target())),
    Situation("five-parsecs", "wood-edge", (firer(), wood(5, 4.1, 8.5, 7.2), target())),
    Situation("five-parsecs", "friend", (firer(), friend(7, 4.42), target())),
    Situation("tactics", "near-wall", (firer(), wall(8), target())),
    Situation("tactics", "far-wall", (firer(), wall(5), target())),
    Situation("tactics", "corner", (firer(), DEPOT, target(y=4.4))),
    Situation("tactics", "wood-edge", (firer(), wood(4.5, 3.9, 8.5, 7.2), target(y=4.2))),
    Situation("tactics", "file", (firer(), friend(6, 4.3), target())),
    Situation("fubar", "thin-wood", (firer(), wood(6, 2.5, 7.2, 7.5), target())),
    Situation("fubar", "in-wood", (firer(), wood(7.5, 2.5, 11.7, 7.7), target(9.3))),
    Situation("fubar", "wood-edge", (firer(), wood(4.5, 3.9, 8.5, 7.2), target(y=4.2))),
    Situation("fubar", "two-pieces", (firer(), DEPOT, HEDGE, target(y=4.4))),
)


def diagram(situation: Situation) -> Image.Image:
    table, shot = situation.table, situation.measured()
    verdict, ends = verdict_of(shot), (table.figure(name).at for name in ("Firer", "Target"))
    role = "no-shot" if shot.to_hit is None else verdict
    words = Caption(text=verdict.capitalize(), spots=((2, 1),), size=1.5, colour="ground", fill=LINE_PENS[role].stroke)
    marks = draw_line(role, *ends, ""), Drawing(kind="line", shapes=(words,))
    plan = Image.fromarray(still_map(Canvas(SIZE, PIXELS), display_list(table, {}, None), marks, None))
    both = Image.new("RGB", (2 * plan.width, plan.height))
    both.paste(plan)
    both.paste(Image.open(io.BytesIO(eye_picture(shot.eye_view, plan.width))), (plan.width, 0))
    return both.quantize(kmeans=2)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for each in SITUATIONS:
        diagram(each).save(each.path, optimize=True)
