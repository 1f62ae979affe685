"""The measurement of a shot, with its reasons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from engine.play.catalogue import lookup_key
from engine.play.ruleset import Measurement
from engine.play.wording import inches, percent
from engine.table.records import InputError
from engine.table.sight.doubt import nudged, nudges, with_terrain_in_doubt
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.hits import weak_spot
from engine.tactics.firing.shot import Shot
from engine.tactics.ground.sightings import Sighting, sightings
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.weapons import BARE_HANDS, Arm, arms_of, mounted


def nearest_pair(
    field: Battlefield, firers: Sequence[Combatant], targets: Sequence[Combatant]
) -> tuple[Combatant, Combatant]:
    """Return the nearest firer and target, preferring a pair that see each other."""
    pairs = [(firer, target) for firer, target in product(firers, targets) if firer is not target]
    if not pairs or {*firers} == {*targets}:
        raise InputError(f"{firers[0].label!r} cannot be measured against itself")
    field.survey(firers, targets)
    return min(pairs, key=lambda pair: (not field.sighting(*pair).sight, field.sighting(*pair).range))


def shot_at(field: Battlefield, firer: Combatant, target: Combatant, weapon: str | None) -> Shot:
    """Return a shot with the named weapon, or else the firer's first. A cannon uses the shell that suits the target."""
    unit, carried = field.unit_of(firer), firer.profile.carried
    if weapon is None:
        arms = [arm for arm in carried if arm.slot == 0 and not arm.weapon.has("tank killer")] or [Arm(BARE_HANDS)]
    else:
        arms = [arm for arm in carried if lookup_key(weapon) in (lookup_key(arm.name), lookup_key(arm.weapon.name))]
    if weapon is not None and not arms:
        slots = [slot for slot, entry in enumerate(firer.profile.weapons) if mounted(entry)[0] == mounted(weapon)[0]]
        arms = [arm for arm in carried if arm.slot in slots[:1]] or [replace(arm, slot=-1) for arm in arms_of([weapon])]
    arm = arms[-1] if arms[0].weapon.has("ammo choice") and not target.is_a_vehicle else arms[0]
    is_suppressed = firer.can_be_suppressed and (firer.profile.suppressed or unit.suppression >= len(unit))
    return Shot(field, firer, target, arm, field.sighting(firer, target), is_suppressed)


def measurement(shot: Shot) -> Measurement:
    sighting, is_allowed = shot.sighting, shot.to_hit is not None
    verdict = f"needs {shot.to_hit}+ ({percent(shot.chance)})" if is_allowed else "no shot"
    return Measurement(
        range=round(sighting.range, 2),
        in_range=shot.in_range,
        sight=sighting.sight,
        cover=sighting.cover,
        to_hit=shot.to_hit,
        hit_chance=round(shot.chance, 3) if is_allowed else None,
        casualty_chance=round(shot.casualty_chance, 3) if is_allowed else None,
        close_call=is_a_close_call(shot),
        weapon=shot.arm.name,
        summary=f"{shot.firer.label} to {shot.target.label}: {inches(sighting.range)}, {shot.arm.name}, {verdict}.",
        reasons=tuple(reasons(shot)),
        eye_view=sighting.eye_view(),
    )


def reasons(shot: Shot) -> Iterator[str]:
    yield shot.sighting.why
    if shot.refusal:
        if shot.refusal != shot.sighting.why:
            yield shot.refusal
        return
    bonuses = "".join(f", {bonus:+d} {name}" for name, bonus in shot.bonuses.items())
    yield shot.fixed[1] if shot.fixed else f"{shot.number[0]}+ {shot.number[1]}{bonuses}."
    if shot.why_no_skill and not shot.fixed:
        yield f"No Combat Skill, as {shot.why_no_skill}."
    if shot.deflector:
        yield "A natural 6 destroys the scatter instead."
    if spot := weak_spot(shot.sighting, shot.target):
        yield f"+1 damage against the {spot}."
    yield f"Damage needs {max(shot.hit.needs, 1)}+." if shot.hit.can_harm else "It cannot do any damage."


def is_a_close_call(shot: Shot) -> bool:
    """Tell whether the verdict would change with either figure, or the terrain's edges, a little way off."""
    others = _sightings_in_doubt(shot.field, shot.firer, shot.target)
    return any(_verdict(replace(shot, sighting=each)) != _verdict(shot) for each in others)


def is_sight_in_doubt(field: Battlefield, firer: Combatant, target: Combatant) -> bool:
    """Tell whether it is a close call in sight or cover, which the player can settle by looking."""
    own, others = field.sighting(firer, target), _sightings_in_doubt(field, firer, target)
    return any((each.sight, each.cover) != (own.sight, own.cover) for each in others)


def _sightings_in_doubt(field: Battlefield, firer: Combatant, target: Combatant) -> Iterator[Sighting]:
    firers, targets = nudged(firer.stance, target.stance, nudges(firer.figure, target.figure))
    yield from sightings(field.hiders, field.options, [(firer, target)] * len(firers), firers, targets)
    yield from (Battlefield(each).sighting(firer, target) for each in with_terrain_in_doubt(field.table))


def _verdict(shot: Shot) -> tuple[object, ...]:
    return shot.in_range, shot.sighting.sight, shot.sighting.cover, shot.to_hit
