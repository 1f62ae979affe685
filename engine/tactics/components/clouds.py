"""Gas and smoke clouds (pages 124 and 125)."""

from typing import Literal

import shapely

from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Add, Note
from engine.play.forms import form_field
from engine.play.game import Now
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import ON_THE_TABLE, Call, tapped
from engine.tactics.components.hazards import expose, standing_in
from engine.tactics.firing.areas import is_indoors
from engine.tactics.ground.zones import CLOUD, cloud, shape_of, without
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6
from engine.tactics.terrain_fields import Chemical, Fog

WINDS = (0, 1), (1, 0), (0, -1), (-1, 0)
DRIFT = 3


class Cloud(Call):
    title, group, button = "A cloud", ON_THE_TABLE, "Place"
    kind: Literal["smoke", "gas", "insidious gas"] = form_field("smoke", "Of")
    radius: float = form_field(CLOUD, "Radius in inches", step=0.5, ge=0.5, le=12)
    is_vented: bool = form_field(False, "The buildings have anti-gas systems")

    def run(self, now: Now) -> Procedure[None]:
        if point := (yield from tapped(now, "the cloud")):
            yield self.at(Battlefield.of(now), point)

    def at(self, field: Battlefield, point: Point) -> Add:
        piece = Fog(vented=self.is_vented).on(cloud(field, point, self.kind, self.radius))
        if self.kind != "smoke":
            piece = Chemical(hazard="chemical", insidious=self.kind == "insidious gas").on(piece)
        return Add(terrain=piece, text=f"A cloud of {self.kind} hangs over the table.")


def drift(now: Now) -> Procedure[None]:
    """Roll for each cloud to clear or drift, from left to right. Gas affects all that it passes over."""
    clouds = (piece for piece in now().table.terrain if piece.marker == "cloud")
    for piece in sorted(clouds, key=lambda each: each.pose[0]):
        die, field = (
            (yield from d6(now, "cloud", f"The {piece.label} clears on a 1, and drifts on a 6.")),
            Battlefield.of(now),
        )
        is_inside = is_indoors(field, (*piece.pose[0], 0))
        if die == 1 or (die == 6 and is_inside and Fog.of(piece).vented):
            yield without(field.table, [piece], f"A cloud of {piece.label} rolls {die}, and clears.")
        elif die == 6 and not is_inside:
            x, y = (field.far(DRIFT) * along for along in (yield from _wind(now)))
            moved = piece.model_copy(update={"outline": piece.shifted((x, y)).outline})
            yield Add(terrain=moved, text=f"A cloud of {piece.label} rolls {die}, and drifts.")
            if Chemical.find(piece):
                swept = shape_of(piece).union(shape_of(moved)).convex_hull
                yield from expose(now, standing_in(Battlefield.of(now), swept), piece)
            if not shape_of(moved).intersects(shapely.box(0, 0, *field.table.size)):
                yield without(now().table, [moved], "It leaves the table.")
        else:
            yield Note(text=f"A cloud of {piece.label} rolls {die}, and stays where it is.")


def _wind(now: Now) -> Procedure[tuple[int, int]]:
    """Return the direction of the wind, which is rolled once in a battle."""
    if (wind := Progress.of(now()).wind) is None:
        wind = (yield from one_die("wind", "Which way the wind blows", sides=len(WINDS))) - 1
        yield Progress.set(wind=wind)
    return WINDS[wind]
