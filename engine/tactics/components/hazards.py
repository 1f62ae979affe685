"""Chemicals and dangerous terrain (pages 120 and 122)."""

from collections.abc import Sequence
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

from engine.play.asks import Procedure
from engine.play.dice import break_tie
from engine.play.facts import Add, Note
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.state import State
from engine.play.wording import faces
from engine.squads.trips import Trip
from engine.table.grouping import grouped
from engine.table.pieces import Table
from engine.table.terrain import Terrain
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import A_TAP, ON_THE_TABLE, Call, tapped
from engine.tactics.firing.damage import inflict, take_out
from engine.tactics.firing.hits import Hit, inborn_saves
from engine.tactics.ground.spots import feature_named
from engine.tactics.ground.zones import disc, shape_of, touching, without, zone
from engine.tactics.rolling import d6, passes, roll
from engine.tactics.terrain_fields import AnyHazard, Chemical, DangerousGround, ShutDoor
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import Weapon
from engine.tactics.turns.skill_tests import HARDENED, stays_in_touch, take_a_test

SPILL_RADIUS = 2
SAFE_CROSSING_ON = 6


def hazards(table: Table, kind: type[AnyHazard] = AnyHazard) -> list[Terrain]:
    return [each for each in table.terrain if kind.find(each)]


def ground_at(now: Now, place: str, what: str) -> Procedure[shapely.Polygon | None]:
    """Return the outline of the named feature, or else of a patch where the player taps."""
    if feature := feature_named(Battlefield.of(now), place):
        return shape_of(feature.piece)
    point = yield from tapped(now, what)
    return disc(point, Battlefield.of(now).far(SPILL_RADIUS)) if point else None


class Chemicals(Call):
    title, group, button = "Chemicals", ON_THE_TABLE, "Place"
    place: str = form_field(A_TAP, "Where")
    is_insidious: bool = form_field(False, "Insidious", "-1 to avoid them.")
    is_corrosive: bool = form_field(False, "Corrosive", "They harm Synthetics too.")

    def run(self, now: Now) -> Procedure[None]:
        if shape := (yield from ground_at(now, self.place, "the spill")):
            yield self.over(now().table, shape)

    def over(self, table: Table, shape: shapely.Polygon) -> Add:
        fields = Chemical(hazard="chemical", insidious=self.is_insidious, corrosive=self.is_corrosive)
        return Add(terrain=fields.on(zone(table, shape, "chemicals")), text="Chemicals are marked on the table.")


class DangerousTerrain(Call):
    title, group, button = "Dangerous terrain", ON_THE_TABLE, "Place"
    place: str = form_field(A_TAP, "Where")
    is_severe: bool = form_field(False, "Highly hazardous", "Trouble comes on a 1 or 2.")
    is_corrosive: bool = form_field(False, "Corrosive", "There are no Saving Throws.")
    is_natural: bool = form_field(True, "Natural", "Beasts are safe in it.")

    def run(self, now: Now) -> Procedure[None]:
        if shape := (yield from ground_at(now, self.place, "the dangerous ground")):
            yield self.over(now().table, shape)

    def over(self, table: Table, shape: shapely.Polygon) -> Add:
        fields = DangerousGround(
            hazard="dangerous", severe=self.is_severe, corrosive=self.is_corrosive, natural=self.is_natural
        )
        return Add(terrain=fields.on(zone(table, shape, "dangerous")), text="Dangerous terrain is marked on the table.")


def cross_hazards(now: Now, unit_id: str, trips: Sequence[Trip]) -> Procedure[None]:
    for piece in hazards(now().table):
        if (unit := Battlefield.of(now).get(unit_id)) and (exposed := touching(unit, trips, shape_of(piece))):
            if Chemical.find(piece):
                yield from expose(now, exposed, piece)
            elif ground := DangerousGround.find(piece):
                yield from _cross_dangerous_ground(now, unit, exposed, ground)


def standing_in(field: Battlefield, shape: BaseGeometry) -> list[Combatant]:
    return [each for each in field.combatants if shape.intersects(each.stance.base.polygon(each.figure.at, -0.01))]


def expose_to_lingering_chemicals(now: Now) -> Procedure[None]:
    """Expose the figures that end a round in chemicals."""
    for piece in hazards(now().table, Chemical):
        yield from expose(now, standing_in(Battlefield.of(now), shape_of(piece)), piece)
    for each in Battlefield.of(now).combatants:
        if each.profile.holds_its_breath:
            yield each.set(holds_its_breath=False)


def expose(now: Now, combatants: Sequence[Combatant], piece: Terrain) -> Procedure[None]:
    """Roll for figures to avoid a chemical. Each figure rolls at most once in a round."""
    chemical = Chemical.of(piece)
    needs = {each: avoidance(each, chemical) for each in combatants if not each.profile.holds_its_breath}
    overcome = []
    for alike in grouped((each for each in needs if needs[each] > 1), lambda each: (each.unit, needs[each])):
        first, number = alike[0], needs[alike[0]]
        name = Battlefield.of(now).label_of(first.unit)
        prompt = f"{name} avoids the {piece.label} on {number}+."
        dice = yield from roll(now, "avoidance", prompt, first, len(alike), number)
        yield Note(text=f"{name} in the {piece.label}, safe on {number}+: {faces(dice)}.")
        yield from (each.set(holds_its_breath=True) for each in alike)
        for each, die in zip(alike, dice, strict=True):
            if die < number and not (yield from _is_saved(now, each, min(inborn_saves(each), default=None))):
                overcome.append(each)
    yield from take_out(now, overcome, piece.label, 1)


def avoidance(combatant: Combatant, chemical: Chemical) -> int:
    """Return the roll that a figure needs to avoid a chemical, which is 1 or less if it is safe."""
    is_synthetic = combatant.has("synthetic")
    if (combatant.is_a_vehicle and not combatant.is_exposed) or (is_synthetic and not chemical.corrosive):
        return 0
    is_protected = is_synthetic or combatant.has("protective gear") or combatant.profile.species == "Swarm"
    is_unequipped = combatant.profile.rank == "civilian" or combatant.has("beast")
    needs = 1 if combatant.has("enviro-suit") else 2 if is_protected else 6 if is_unequipped else 4
    return needs + chemical.insidious


def _cross_dangerous_ground(
    now: Now, unit: Unit, exposed: Sequence[Combatant], ground: DangerousGround
) -> Procedure[None]:
    if len(unit) == 1 or unit.has("flying") or (unit.has("beast") and ground.natural):
        return
    risk = 1 + ground.severe
    die = yield from d6(now, "danger", f"{unit.label} is in trouble on {risk} or less.", unit.lead, risk + 1)
    outcome = "someone stumbles" if die <= risk else "crosses safely"
    yield Note(text=f"{unit.label} rolls {die} for dangerous terrain, and {outcome}.")
    if die <= risk:
        victim = yield from break_tie(exposed, "danger", "Who stumbles")
        save = None if ground.corrosive else victim.save(is_under_fire=False)
        is_safe = yield from take_a_test(now, victim, "savvy", SAFE_CROSSING_ON, "other")
        if not (is_safe or (yield from _is_saved(now, victim, save))):
            yield from take_out(now, [victim], "dangerous terrain")


def _is_saved(now: Now, victim: Combatant, save: int | None) -> Procedure[bool]:
    return bool(save and (yield from passes(now, "save", f"{victim.label}'s Saving Throw", victim, save)))


class Hazard(Call):
    title, button = "A hazard", "Resolve"
    unit: str = form_field("", "Unit")
    danger: Literal["gas", "poison", "jamming", "no more jamming", "other harm"] = form_field(
        "gas",
        "Hazard",
        "“Other harm” is one hit on each figure. A jammed unit cannot spot for others, or call Support.",
    )
    damage: int = form_field(0, "Damage", ge=0, le=12)

    def run(self, now: Now) -> Procedure[None]:
        (unit,) = Battlefield.of(now).still_in_play([self.unit])
        if self.danger == "no more jamming":
            yield unit.set(f"{unit.label} is back in touch.", jammed=False)
        elif self.danger == "jamming":
            needs = (HARDENED if unit.has("hardened network") else 7) - unit.includes("comms")
            is_spared = yield from stays_in_touch(now, unit, needs)
            yield unit.set(f"{unit.label} {'stays in touch' if is_spared else 'is jammed'}.", jammed=not is_spared)
        else:
            is_toxic = self.danger != "other harm"
            victims = [each for each in unit.combatants if not (is_toxic and self._is_sealed(each))]
            yield Note(text=f"{unit.label} is {'exposed to' if victims else 'safe from'} {self.danger}.")
            weapon = Weapon(name=self.danger, damage=self.damage)
            yield from inflict(now, [Hit(each, weapon, kind="poison" if is_toxic else "hazard") for each in victims])

    def _is_sealed(self, combatant: Combatant) -> bool:
        is_suited = self.danger == "gas" and combatant.has("enviro-suit")
        return is_suited or combatant.has("synthetic") or (combatant.is_a_vehicle and not combatant.is_exposed)


class ClearAway(Call):
    title, group, button = "Take a marker away", ON_THE_TABLE, "Take it away"
    marker: str = form_field("", "Which")

    @classmethod
    def choices(cls, state: State) -> dict[str, dict[str, str]]:
        markers = (each for each in state.table.terrain if each.marker and not ShutDoor.find(each))
        return {"marker": {each.id: each.id for each in markers}}

    def run(self, now: Now) -> Procedure[None]:
        gone = (each for each in now().table.terrain if each.id == self.marker)
        yield without(now().table, gone, f"Taken away: {self.marker}.")
