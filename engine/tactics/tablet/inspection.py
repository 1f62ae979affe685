"""A figure's card, and the markers beside it."""

from collections.abc import Iterator
from functools import partial

from engine.play.forms import Control
from engine.play.log import Badges
from engine.play.marks import Line
from engine.play.ruleset import Inspection
from engine.play.shading import shade_sight
from engine.play.wording import inches
from engine.squads.inspection import NEAR_TARGETS, badges_of
from engine.squads.marks import cohesion_gaps, line_of_fire
from engine.table.pieces import Figure, Table
from engine.tactics.ai.place_ratings import exposure
from engine.tactics.armies.cards import scores_of
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.measuring import nearest_pair, reasons, shot_at
from engine.tactics.firing.shot import Shot
from engine.tactics.firing.targeting import legal_targets
from engine.tactics.marks import arcs
from engine.tactics.troops.abilities import ABILITIES
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.profile import Profile
from engine.tactics.troops.units import Unit
from engine.tactics.turns.morale import morale


def inspect(table: Table, figure: str, weapon: str | None) -> Inspection:
    field = Battlefield.on(table)
    combatant = field.combatant(figure)
    profile, unit = combatant.profile, field.unit_of(combatant)
    legal = legal_targets(field, unit.combatants)
    shots = [shot_at(field, *nearest_pair(field, [combatant], each.combatants), weapon) for each in field.enemies(unit)]
    shown = [shot for number, shot in enumerate(shots) if number < NEAR_TARGETS or not shot.refusal]
    scores = scores_of(profile) | {
        "Savvy": f"{profile.savvy + field.one_mind(combatant, 'savvy'):+d}",
        "Train": f"{profile.training + field.one_mind(combatant, 'training'):+d}",
    }
    return Inspection(
        profile=scores,
        weapons={arm.name: arm.weapon.summary for arm in profile.arms},
        weapon=weapon or next((arm.name for arm in profile.arms), None),
        notes=tuple(_notes(field, combatant, unit)),
        marks=(
            shade_sight(field.scene, table.size, partial(exposure, field, combatant)),
            *arcs(field, combatant),
            *cohesion_gaps(field, [unit]),
            *(line(shot, is_legal=field.unit_of(shot.target) in legal) for shot in shown),
        ),
    )


def line(shot: Shot, *, is_legal: bool = True) -> Line:
    why, is_a_shot = tuple(reasons(shot)), is_legal and not shot.refusal
    if not (is_legal or shot.refusal):
        why = "Its unit must fire at a closer target, or has not spotted this one.", *why
    words = {"label": "" if shot.to_hit is None else f"{shot.to_hit}+", "detail": inches(shot.sighting.range)}
    return line_of_fire(shot.firer, shot.target, shot.sighting.cover, is_a_shot=is_a_shot, reasons=why, **words)


def _notes(field: Battlefield, combatant: Combatant, unit: Unit) -> Iterator[str]:
    profile = combatant.profile
    if combatant.is_a_vehicle:
        riders = "".join(f", carrying {each.label}" for each in field.passengers(unit))
        yield f"{profile.drive.capitalize()}{', with an Exposed crew' if combatant.is_exposed else ''}{riders}."
    elif unit.is_an_individual:
        yield f"{profile.species}, {profile.rank}."
    else:
        yield f"{profile.species}, {profile.rank}. {unit.label} has Morale {morale(field, unit)}."
    if save := combatant.save(is_under_fire=True):
        yield f"Saves on {save}+."
    yield from (f"{ability.capitalize()}: {ABILITIES[ability]}." for ability in profile.rules)


def badges(table: Table) -> Badges:
    return badges_of(Battlefield.on(table), _conditions, _markers)


def _conditions(combatant: Combatant) -> dict[str, object]:
    profile, is_big = combatant.profile, combatant.is_a_vehicle or combatant.is_an_individual
    return {
        f"{profile.kill_points} KP": is_big and (combatant.is_a_vehicle or profile.kill_points > 1),
        "Stunned": profile.stun,
        "hot": profile.overheated,
        "immobilised": profile.immobilised,
        "fast": profile.evading,
        "charge": profile.has_a_charge,
        "defective": profile.defective,
    }


def _markers(unit: Unit) -> dict[str, object]:
    markers = unit.markers
    return {
        "✓": unit.has_acted,
        f"Suppression {unit.suppression}": unit.suppression,
        "Overwatch": markers.overwatch,
        "Skulking": markers.skulking,
        "Hidden": markers.hidden,
        "Uncertain": markers.uncertain,
        "confused": markers.confused,
        "commander": markers.is_the_commander,
        "marked": markers.is_marked,
        str(markers.temper): markers.temper,
        "Delaying": markers.delaying,
        "jammed": unit.is_cut_off,
        "no crew": markers.crewless,
    }


def controls(figure: Figure) -> Iterator[Control]:
    profile = Profile.of(figure)
    yield Control(field="kill_points", label="KP", value=profile.kill_points)
    yield Control(field="suppressed", label="Takes Suppression first", value=profile.suppressed)
    yield Control(field="stun", label="Stun", value=profile.stun)
