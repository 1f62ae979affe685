"""Demolition (pages 122 and 123). The charges on a feature are one token."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import shapely

from engine.play.asks import Choose, Option, Procedure
from engine.play.facts import Fact, Note, Set
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.marks import Area
from engine.play.wording import counted
from engine.table.features import Feature
from engine.table.pieces import Table
from engine.table.terrain import Terrain
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import ON_THE_TABLE, Call
from engine.tactics.components.doors import shut_doors
from engine.tactics.firing.damage import take_out
from engine.tactics.ground.contact import BESIDE
from engine.tactics.ground.spots import feature_named, gap_to_feature
from engine.tactics.ground.zones import token, without
from engine.tactics.objective_fields import MarkerFields
from engine.tactics.progress import Progress
from engine.tactics.scenarios.markers import goals_of
from engine.tactics.terrain_fields import PlacedCharges
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.turns.actions import FOR_A_GOAL, SpecialAction, able_figures
from engine.tactics.turns.skill_tests import take_a_test, why_hopeless

INCHES_TO_A_CHARGE = 2
DEFUSED_ON = 6
TIMERS = 1, 3, 5, 7, 10, 15


class Charges(Call):
    title, group, button = "Demolition charges", ON_THE_TABLE, "Hand out"
    unit: str = form_field("", "For")
    count: int = form_field(3, "How many", "A figure carries one.", ge=1, le=30)

    def run(self, now: Now) -> Procedure[None]:
        yield from hand_out(Battlefield.of(now).still_in_play([self.unit]), self.count)


def hand_out(units: Sequence[Unit], count: int) -> Iterator[Fact]:
    bearers = [each for unit in units for each in able_figures(unit) if not each.profile.has_a_charge][:count]
    yield Note(text=f"{counted(len(bearers), 'figure')} will carry a demolition charge.")
    yield from (each.set(has_a_charge=True) for each in bearers)


def charges_for(feature: Feature) -> int:
    corners = shapely.get_coordinates(feature.footprint.shape.minimum_rotated_rectangle)
    return math.ceil(max(map(math.dist, corners, corners[1:])) / INCHES_TO_A_CHARGE - 0.01)


def placed_charges(table: Table) -> list[tuple[Terrain, PlacedCharges]]:
    return [(piece, charges) for piece in table.terrain if (charges := PlacedCharges.find(piece))]


def _charges_on(table: Table, feature: Feature) -> PlacedCharges | None:
    return next((each for _, each in placed_charges(table) if each.charges_on == feature.piece.id), None)


def _with_token(table: Table, feature: Feature, placed: PlacedCharges, text: str) -> Set:
    """Replace the token on a feature, or take it away if no charge is left."""
    old = [piece for piece, each in placed_charges(table) if each.charges_on == feature.piece.id]
    terrain = [each for each in table.terrain if each not in old]
    if placed.charges:
        name = f"charges {placed.charges}/{charges_for(feature)}{f', at minute {placed.due}' if placed.due else ''}"
        at = feature.footprint.shape.representative_point()
        terrain.append(token(table, (at.x, at.y), name, **placed.as_json()))
    return Set.terrain(terrain, text)


def _figures_at(feature: Feature, unit: Unit) -> list[Combatant]:
    return [each for each in able_figures(unit) if gap_to_feature([each], feature) <= BESIDE]


def demolition_actions(field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    mined = {each.charges_on for _, each in placed_charges(field.table)}
    has_charges = any(each.profile.has_a_charge for each in unit.combatants)
    targets = {MarkerFields.of(each).terrain for each in goals_of(field, unit) if each.name == "Demolish"}
    for feature in (each for each in field.land.features if has_charges or each.piece.id in mined):
        near, placed, piece = _figures_at(feature, unit), _charges_on(field.table, feature), feature.piece
        if any(each.profile.has_a_charge for each in near):
            key = f"{FOR_A_GOAL if piece.id in targets else ''}charge:{piece.id}"
            label = f"Set charges on the {piece.label}, which needs {charges_for(feature)}"
            is_rare = not (piece.id in targets or placed)
            yield SpecialAction(key, label, partial(_set_charges, feature=feature), is_rare=is_rare)
        if near and placed:
            if placed.laid_by == unit.side:
                yield SpecialAction(f"timer:{piece.id}", "Set the timer", partial(_set_the_timer, feature=feature))
            defuse = partial(_defuse, feature=feature)
            reasons = [why_hopeless(field, each, DEFUSED_ON, "technical", f"defuse {piece.id}") for each in near]
            barred = reasons[0] if all(reasons) else ""
            yield SpecialAction(f"defuse:{piece.id}", "Defuse the charges", defuse, is_an_action=True, barred=barred)


def _set_charges(now: Now, unit: Unit, feature: Feature) -> Procedure[None]:
    bearers = [each for each in _figures_at(feature, unit) if each.profile.has_a_charge]
    yield from (each.set(has_a_charge=False) for each in bearers)
    old = _charges_on(now().table, feature) or PlacedCharges(charges_on=feature.piece.id, laid_by=unit.side)
    new = old.changed(charges=old.charges + len(bearers))
    text = f"{unit.label} sets {counted(len(bearers), 'charge')} on the {feature.piece.label}."
    yield _with_token(now().table, feature, new, text)
    if new.charges >= charges_for(feature) and new.laid_by == unit.side:
        yield from _set_the_timer(now, unit, feature)


def _set_the_timer(now: Now, unit: Unit, feature: Feature) -> Procedure[None]:
    options = tuple(
        Option(key=str(each), label=counted(each, "minute"), rank="main" if each == 7 else "plain") for each in TIMERS
    )
    hint = "A D6 of minutes passes in each round."
    minutes = yield from Choose(key="timer", prompt="Set the timer.", hint=hint, options=options)
    if placed := _charges_on(now().table, feature):
        due = Progress.of(now()).clock + int(minutes)
        yield _with_token(now().table, feature, placed.changed(due=due), f"The timer is set for minute {due}.")


def _defuse(now: Now, unit: Unit, feature: Feature) -> Procedure[None]:
    job = f"defuse {feature.piece.id}"
    for sapper in _figures_at(feature, unit):
        placed = _charges_on(now().table, feature)
        if placed and (yield from take_a_test(now, sapper, "savvy", DEFUSED_ON, "technical", job)):
            yield _with_token(now().table, feature, placed.changed(charges=placed.charges - 1), "A charge is defused.")


def detonate(now: Now) -> Procedure[None]:
    """Set off the charges whose timers have run out. Too few charges do nothing."""
    clock = Progress.of(now()).clock
    for piece, placed in placed_charges(now().table):
        if not placed.due or placed.due > clock:
            continue
        field = Battlefield.of(now)
        feature = feature_named(field, placed.charges_on)
        if not feature or placed.charges < charges_for(feature):
            yield without(field.table, [piece], "The charges go off, and are too few to bring it down.")
            continue
        blast = Area.of(feature.footprint.shape, "blast", "")
        yield Note(text=f"The {feature.piece.label} is blown up.", marks=(blast,))
        victims = [each for each in field.combatants if gap_to_feature([each], feature) <= BESIDE]
        yield from take_out(now, victims, "the explosion")
        yield without(now().table, [piece, feature.piece, *shut_doors(now().table)[feature.piece.id].values()], "")
