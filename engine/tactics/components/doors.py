"""Doors (page 123). A shut door is taken out of its building's openings, and stored on a token."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import shapely

from engine.play.asks import Procedure
from engine.play.facts import Note, Set
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.state import State
from engine.play.wording import faces
from engine.table.features import Feature
from engine.table.pieces import Table
from engine.table.terrain import Opening, Terrain
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import ON_THE_TABLE, Call
from engine.tactics.ground.zones import zone
from engine.tactics.rolling import roll
from engine.tactics.terrain_fields import ShutDoor
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.turns.actions import SpecialAction, able_figures, task
from engine.tactics.turns.skill_tests import bonus_for, take_a_test, why_hopeless

Lock = Literal["locked", "electronic lock", "barricaded"]
LOCKS: dict[str, int] = {"locked": 6, "electronic lock": 7}
BREACHED_ON, BARRICADED_ON = 6, 5
AT_THE_DOOR = 0.75


@dataclass(frozen=True)
class Door:
    building: Feature
    opening: Opening
    token: Terrain | None = None

    @property
    def line(self) -> shapely.LineString:
        return shapely.LineString([self.opening.start, self.opening.end])

    @property
    def key(self) -> str:
        middle, storey = self.line.centroid, self.building.piece.storey_at(self.opening.sill)
        return f"{self.building.piece.id} at {middle.x:.0f}, {middle.y:.0f}{f', floor {storey}' if storey else ''}"

    def is_within_reach(self, combatant: Combatant) -> bool:
        stance = combatant.stance
        if combatant.is_a_vehicle or abs(self.building.bottom + self.opening.sill - stance.feet[0]) > stance.height:
            return False
        return self.line.distance(stance.base.polygon(combatant.figure.at)) <= AT_THE_DOOR

    def shut(self, table: Table, lock: Lock, text: str = "") -> Set:
        fields = ShutDoor(door=self.opening, building=self.building.piece.id)
        mark = fields.on(zone(table, self.line.buffer(0.15, cap_style="flat"), lock, "token"))
        return Set.terrain([*self._terrain(table, ()), mark], text)

    def opened(self, table: Table, text: str) -> Set:
        return Set.terrain(self._terrain(table, (self.opening,)), text)

    def _terrain(self, table: Table, restored: tuple[Opening, ...]) -> Iterator[Terrain]:
        for piece in (each for each in table.terrain if each != self.token):
            openings = (*(each for each in piece.openings if each != self.opening), *restored)
            yield piece.model_copy(update={"openings": openings}) if piece.id == self.building.piece.id else piece


def shut_doors(table: Table) -> defaultdict[str, dict[Opening, Terrain]]:
    """Return the tokens on shut doors, by building and opening."""
    tokens = defaultdict[str, dict[Opening, Terrain]](dict)
    for piece in table.terrain:
        if shut := ShutDoor.find(piece):
            tokens[shut.building][shut.door] = piece
    return tokens


def doors(field: Battlefield) -> Iterator[Door]:
    shut = shut_doors(field.table)
    for building in field.land.of_kind("interior"):
        gaps = dict.fromkeys(each for each in building.openings if each.kind == "door")
        yield from (Door(building, opening, token) for opening, token in (gaps | shut[building.piece.id]).items())


class SetADoor(Call):
    title, group, button = "A locked door", ON_THE_TABLE, "Set"
    door: str = form_field("", "The door", "By its building, and its place in inches.")
    lock: Literal[Lock, "open"] = form_field("locked", "It is")

    @classmethod
    def choices(cls, state: State) -> dict[str, dict[str, str]]:
        return {"door": {each.key: each.key for each in doors(Battlefield.on(state.table))}}

    def run(self, now: Now) -> Procedure[None]:
        door = next(each for each in doors(Battlefield.of(now)) if each.key == self.door)
        text = f"A door of the {door.building.piece.label}: {self.lock}."
        yield door.opened(now().table, text) if self.lock == "open" else door.shut(now().table, self.lock, text)


def door_actions(field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    for door in doors(field):
        near = [each for each in unit.combatants if door.is_within_reach(each)]
        if near:
            yield from _actions_at(field, door, near, [each for each in near if each in able_figures(unit)])


def _actions_at(
    field: Battlefield, door: Door, near: Sequence[Combatant], able: Sequence[Combatant]
) -> Iterator[SpecialAction]:
    lock = door.token.label if door.token else None
    bonuses = {each: bonus_for(field, each, "savvy", "technical") + each.has("lockpicks") for each in able}
    cleverest = max(bonuses, key=bonuses.__getitem__, default=None)
    inside = next((each for each in able if door.building.encloses(each.stance.at, each.stance.feet)[0]), None)
    if inside and lock != "barricaded":
        label, toggle = "Unlock the door" if lock else "Lock the door", partial(_toggle_lock, door=door)
        yield task(f"lock:{door.key}", label, inside, toggle, is_an_action=False, is_rare=not lock)
    if cleverest and lock in LOCKS:
        label = f"Pick the lock, {max(LOCKS[lock] - bonuses[cleverest], 1)}+"
        barred = why_hopeless(
            field, cleverest, LOCKS[lock] - cleverest.has("lockpicks"), "technical", f"pick {door.key}"
        )
        yield task(f"pick:{door.key}", label, cleverest, partial(_pick, door=door, number=LOCKS[lock]), barred=barred)
    if cleverest and lock != "barricaded":
        barred = why_hopeless(field, cleverest, BARRICADED_ON, "technical", f"bar {door.key}")
        barricade = partial(_barricade, door=door)
        yield task(f"bar:{door.key}", "Barricade the door", cleverest, barricade, is_rare=True, barred=barred)
    if lock:
        strongest = max(near, key=_breach_bonus)
        label = f"Breach the door, {max(BREACHED_ON - _breach_bonus(strongest), 1)}+"
        yield task(f"breach:{door.key}", label, strongest, partial(_breach, door=door))


def _toggle_lock(now: Now, by: Combatant, door: Door) -> Procedure[None]:
    if door.token:
        yield door.opened(now().table, f"{by.label} unlocks the door.")
    else:
        yield door.shut(now().table, "locked", f"{by.label} locks the door.")


def _pick(now: Now, by: Combatant, door: Door, number: int) -> Procedure[None]:
    if (yield from take_a_test(now, by, "savvy", number - by.has("lockpicks"), "technical", f"pick {door.key}")):
        yield door.opened(now().table, "The door is open.")


def _barricade(now: Now, by: Combatant, door: Door) -> Procedure[None]:
    if (yield from take_a_test(now, by, "savvy", BARRICADED_ON, "technical", f"bar {door.key}")):
        yield door.shut(now().table, "barricaded", "The door is barricaded.")


def _breach_bonus(combatant: Combatant) -> int:
    """Return a figure's bonus to breach a door. A Penetrator grenade always succeeds."""
    weapons = [arm.weapon for arm in combatant.profile.arms]
    if any(each.name == "Penetrator grenade" for each in weapons):
        return BREACHED_ON
    return max((each.damage for each in weapons if each.has("melee")), default=0)


def _breach(now: Now, by: Combatant, door: Door) -> Procedure[None]:
    needs = BREACHED_ON - _breach_bonus(by)
    if needs > 1:
        dice = yield from roll(now, "breach", f"The door gives way on {needs}+.", by, by.profile.attacks, needs)
        outcome = "holds" if max(dice) < needs else "gives way"
        yield Note(text=f"{by.label} rolls {faces(dice)}, needing {needs}, and the door {outcome}.")
        if max(dice) < needs:
            return
    yield door.opened(now().table, f"{by.label} breaches the door.")
