"""Landmines (page 127). A field that nobody has detected is kept off the table, in the battle's own values."""

from collections.abc import Callable, Iterator, Sequence

import shapely

from engine.play.asks import Procedure
from engine.play.dice import break_tie
from engine.play.facts import Add, Fact, Note
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.secrecy import in_secret
from engine.play.state import State
from engine.squads.trips import Trip
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import SECRETS, Call, tapped
from engine.tactics.components.hazards import hazards
from engine.tactics.firing.blasts import explode
from engine.tactics.firing.damage import inflict
from engine.tactics.firing.hits import Hit
from engine.tactics.ground.zones import shape_of, touching, zone
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6
from engine.tactics.terrain_fields import Mines
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import WEAPONS

DETECTOR_RANGE = 4
MAX_HIDDEN = 50


class Minefield(Call):
    title, group, button = "A minefield", SECRETS, "Place"
    is_hidden: bool = form_field(True, "Undetected")
    grenade: str = form_field("Frag grenade", "Like a")
    width: float = form_field(4, "Inches across the table", ge=1, le=48)
    depth: float = form_field(2, "Inches deep", ge=1, le=48)
    is_aerial: bool = form_field(False, "Aerial", "It catches drifters too, and is always detected.")
    is_a_dummy: bool = form_field(False, "A dummy", "It is marked, and is harmless.")

    @classmethod
    def choices(cls, state: State) -> dict[str, dict[str, str]]:
        return {"grenade": {each.name: each.name for each in WEAPONS if each.has("grenade")}}

    def run(self, now: Now) -> Procedure[None]:
        if point := (yield from in_secret(tapped(now, "it"))):
            yield self.at(now(), point)

    def at(self, state: State, point: Point) -> Fact:
        field, (x, y) = Battlefield.on(state.table), point
        across, deep = field.far(self.width) / 2, field.far(self.depth) / 2
        shape = shapely.box(x - across, y - deep, x + across, y + deep)
        fields = Mines(hazard="mines", grenade=self.grenade, aerial=self.is_aerial, dummy=self.is_a_dummy)
        piece = fields.on(zone(state.table, shape, "mines"))
        if self.is_hidden and not (self.is_aerial or self.is_a_dummy):
            hidden = *Progress.of(state).hidden_mines[-MAX_HIDDEN:], piece
            return Progress.set(hidden_mines=[each.as_json() for each in hidden])
        return Add(terrain=piece, text="A minefield is marked on the table.")


def detect(now: Now, is_found: Callable[[shapely.Polygon], object], text: str) -> Iterator[Fact]:
    """Mark on the table each hidden minefield whose outline passes the test."""
    for piece in (each for each in Progress.of(now()).hidden_mines if is_found(shape_of(each))):
        yield Progress.set(hidden_mines=[each.as_json() for each in Progress.of(now()).hidden_mines if each != piece])
        yield Add(terrain=Mines.of(piece).on(zone(now().table, shape_of(piece), piece.label)), text=text)


def cross_mines(now: Now, unit_id: str, trips: Sequence[Trip]) -> Procedure[None]:
    known, hidden = hazards(now().table, Mines), Progress.of(now()).hidden_mines
    for piece in (*known, *hidden):
        unit, shape, mines = Battlefield.of(now).get(unit_id), shape_of(piece), Mines.of(piece)
        if unit and _is_in_reach(unit, mines) and (exposed := touching(unit, trips, shape)):
            yield from detect(now, shape.equals, f"{unit.label} has walked into a minefield.")
            needs = _avoidance(unit) + (piece in hidden)
            die = yield from d6(now, "mines", f"{unit.label} avoids the mines on {needs}+.", unit.lead, needs)
            if die >= needs or mines.dummy:
                yield Note(text=f"{unit.label} rolls {die} in the minefield, and nothing goes off.")
            else:
                yield Note(text=f"{unit.label} rolls {die} in the minefield, needing {needs}+, and fails.")
                yield from _set_off(now, (yield from break_tie(exposed, "mine", "Who sets it off")), mines)
    field = Battlefield.of(now)
    for sapper in (each for each in field.combatants if each.unit == unit_id and each.has("mine detector")):
        swept = sapper.stance.base.polygon(sapper.figure.at, field.far(DETECTOR_RANGE))
        yield from detect(now, swept.intersects, f"{sapper.label} detects a minefield.")


def _is_in_reach(unit: Unit, mines: Mines) -> bool:
    is_aloft = unit.has("flying") or (unit.is_a_vehicle and unit.lead.profile.drive == "drifter")
    return mines.aerial or not is_aloft


def _avoidance(unit: Unit) -> int:
    """Return the roll that a unit needs to cross a detected minefield safely."""
    if unit.is_a_vehicle:
        return 3 if unit.lead.profile.drive == "walker" else 5
    return 2 if len(unit) == 1 else 3


def _set_off(now: Now, victim: Combatant, mines: Mines) -> Procedure[None]:
    """Explode a mine at the place where the figure has stopped."""
    weapon, said = WEAPONS[mines.grenade], f"{victim.label} sets off a mine"
    if weapon.has("area"):
        yield from explode(now, said, victim.stance.position(), weapon, is_a_trap=True)
    elif victim.is_a_vehicle or not weapon.has("lock on"):
        yield Note(text=f"{said}.")
        hits = 2 if weapon.has("destructive") else 1
        yield from inflict(now, [Hit(victim, weapon, kind="hazard")] * hits)
    else:
        yield Note(text="The mines are meant for vehicles.")
