"""A figure's card, and the markers beside it."""

from collections.abc import Iterator
from functools import partial

from engine.fubar.ai.place_ratings import exposure
from engine.fubar.armies.points import worth_of
from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.damage import EFFECTS
from engine.fubar.firing.measuring import reasons, shot_at
from engine.fubar.firing.shot import Shot
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.profile import Profile
from engine.fubar.troops.skills import FACTIONS, SKILLS
from engine.fubar.troops.units import Unit
from engine.fubar.turns.morale import activation_target
from engine.play.forms import Control
from engine.play.log import Badges
from engine.play.marks import Line, Mark
from engine.play.ruleset import Inspection
from engine.play.shading import shade_sight
from engine.play.wording import counted, inches, that_hold
from engine.squads.inspection import NEAR_TARGETS, badges_of
from engine.squads.marks import cohesion_gaps, line_of_fire
from engine.table.pieces import Figure, Table


def inspect(table: Table, figure: str, weapon: str | None) -> Inspection:
    field = Battlefield.on(table)
    combatant = field.combatant(figure)
    unit, training = field.unit_of(combatant), combatant.training
    field.survey([combatant], field.enemies(unit))
    shots = [shot_at(field, [combatant], each.combatants, weapon) for each in field.enemies(unit)]
    lines: list[Mark]
    if field.options.declare_first:
        lines = [_unmeasured(shot) for shot in sorted(shots, key=lambda shot: shot.target.label) if shot.sighting.sight]
    else:
        shown = (shot for number, shot in enumerate(shots) if number < NEAR_TARGETS or shot.worth)
        lines = [*cohesion_gaps(field, [unit]), *map(_line, shown)]
    scores = {
        "Act": f"{training.activation}+",
        "Exp": f"{training.expertise}+",
        "Supp": str(unit.suppression_limit or "-"),
        "Save": f"{combatant.save}+" if combatant.save else "-",
        "Speed": inches(combatant.handling.speed),
        "Cmd": str(combatant.command_points),
        "Points": str(worth_of(combatant)),
    }
    return Inspection(
        profile=scores,
        weapons={arm.weapon.name: arm.weapon.summary for arm in combatant.profile.arms},
        weapon=weapon or next((arm.weapon.name for arm in combatant.profile.arms), None),
        notes=tuple(_notes(field, combatant, unit)),
        marks=(shade_sight(field.scene, table.size, partial(exposure, field, combatant)), *lines),
    )


def _line(shot: Shot) -> Line:
    is_a_shot = bool(shot.dice and not shot.refusal)
    victim = min(shot.target.combatants, key=lambda each: shot.field.ranges(shot.firer)[each.index])
    words = {"label": f"{max(shot.to_hit, 1)}+" if is_a_shot else "", "detail": inches(shot.sighting.range)}
    return line_of_fire(shot.firer, victim, shot.cover, is_a_shot=is_a_shot, reasons=tuple(reasons(shot)), **words)


def _unmeasured(shot: Shot) -> Line:
    why = shot.sighting.why, "The range is measured once you have declared."
    return line_of_fire(shot.firer, shot.target.lead, shot.cover, label="", detail="in sight", reasons=why)


def _notes(field: Battlefield, combatant: Combatant, unit: Unit) -> Iterator[str]:
    profile, need = combatant.profile, activation_target(field, unit)
    yield f"{combatant.level.capitalize()}. {unit.label} activates on {need}."
    if combatant.is_a_vehicle:
        facts = {
            "heavy armour": combatant.is_armoured,
            f"{inches(combatant.handling.turning)} between turns": combatant.handling.turning,
            f"room for {counted(profile.squads, 'squad')}": profile.squads,
            **{f"carrying {each.label}": True for each in field.passengers(unit)},
        }
        yield f"{', '.join([combatant.chassis.capitalize(), *that_hold(facts)])}."
    yield from (f"{EFFECTS[each].capitalize()}." for each in profile.damage)
    yield from (f"{skill.capitalize()}: {SKILLS[skill].effect}." for skill in profile.skills)
    yield from [f"{profile.faction}: {FACTIONS[profile.faction]}."] if profile.faction != "none" else ()
    yield from filter(None, [profile.notes])


def badges(table: Table) -> Badges:
    field = Battlefield.on(table)
    return badges_of(field, _conditions, partial(_markers, field))


def _conditions(combatant: Combatant) -> dict[str, object]:
    profile = combatant.profile
    return {
        f"{combatant.command_points} CP": combatant.command_points,
        f"crew of {profile.wounds}": profile.wounds > 1,
        f"flying at {inches(combatant.altitude)}": combatant.altitude,
        "unloaded": profile.unloaded,
        "damaged": {*profile.damage} - {"immobilised"},
        "immobilised": "immobilised" in profile.damage,
    }


def _markers(field: Battlefield, unit: Unit) -> dict[str, object]:
    markers = unit.markers
    return {
        "✓": unit.has_acted,
        f"{unit.down} suppressed": unit.down,
        "On Guard": markers.on_guard,
        "Aiming": markers.aiming,
        "Sneaking": markers.sneaking,
        "Hiding": markers.hiding,
        "Retreating": markers.retreating,
        "in combat": markers.fighting and field.opponents(unit),
    }


def controls(figure: Figure) -> Iterator[Control]:
    profile = Profile.of(figure)
    if profile.chassis == "none":
        yield Control(field="suppressed", label="Suppressed", value=profile.suppressed)
    if profile.command_points or profile.command_spent:
        yield Control(field="command_spent", label="Command Points spent", value=profile.command_spent)
