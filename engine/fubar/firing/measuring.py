"""The measurement of a shot, with its reasons."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.shot import Shot
from engine.fubar.ground.sightings import UnitSighting, unit_sighting
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.fubar.troops.weapons import Arm, Weapon, weapon_called
from engine.play.catalogue import lookup_key
from engine.play.ruleset import Measurement
from engine.play.wording import counted, inches, percent
from engine.table.arrays import Floats
from engine.table.records import InputError
from engine.table.sight.doubt import nudges, with_terrain_in_doubt

BARE_HANDS = Weapon(name="bare hands", range=1e-9, points=0)


def shot_at(field: Battlefield, firers: Sequence[Combatant], targets: Sequence[Combatant], weapon: str | None) -> Shot:
    """Return the shot of the nearest firer that has one. The targets are a whole unit, or one figure of it."""
    if {*firers} & {*targets}:
        raise InputError(f"{firers[0].label!r} cannot be measured against itself")
    unit, rows = field.unit_of(targets[0]), field.sight_cache.sightings(firers, targets)
    views = (unit_sighting(row, any_will_do=field.options.fire_at_those_seen) for row in rows)
    return _best_shot(field, firers, unit, views, weapon)


def _best_shot(
    field: Battlefield, firers: Sequence[Combatant], unit: Unit, views: Iterable[UnitSighting], weapon: str | None
) -> Shot:
    shots = (Shot(field, firer, _arm(firer, weapon), unit, view) for firer, view in zip(firers, views, strict=True))
    return min(shots, key=lambda shot: (bool(shot.refusal), not shot.sighting.sight, shot.sighting.range))


def _arm(firer: Combatant, weapon: str | None) -> Arm:
    """Return the named weapon, from the figure or the book, or else the figure's first weapon."""
    carried = (arm for arm in firer.profile.arms if weapon is None or lookup_key(weapon) == lookup_key(arm.weapon.name))
    return next(carried, None) or Arm(BARE_HANDS if weapon is None else weapon_called(weapon), -1)


def measurement(
    field: Battlefield, firers: Sequence[Combatant], targets: Sequence[Combatant], weapon: str | None
) -> Measurement:
    shot = shot_at(field, firers, targets, weapon)
    in_range, sight, cover, to_hit = _verdict(shot)
    target = targets[0].label if len(targets) == 1 else shot.target.label
    verdict = "no shot" if to_hit is None else f"needs {to_hit}+ ({percent(shot.chance)})"
    unsaved_chance = 0 if shot.hit.is_on_the_crew else shot.hit.gets_through(targets[-1])
    return Measurement(
        range=round(min(float(field.ranges(one)[two.index]) for one in firers for two in targets), 2),
        in_range=in_range,
        sight=sight,
        cover=cover,
        to_hit=to_hit,
        hit_chance=None if to_hit is None else round(shot.chance, 3),
        casualty_chance=None if to_hit is None else round(shot.chance * unsaved_chance, 3),
        close_call=is_a_close_call(shot, firers, targets, weapon),
        weapon=shot.weapon.name,
        summary=f"{shot.firer.label} to {target}: {inches(shot.sighting.range)}, {shot.weapon.name}, {verdict}.",
        reasons=tuple(reasons(shot)),
        eye_view=shot.sighting.typical.eye_view(),
    )


def reasons(shot: Shot) -> Iterator[str]:
    yield shot.sighting.why
    if shot.refusal or not shot.dice:
        if shot.refusal != shot.sighting.why:
            yield shot.refusal or "It cannot harm that armour."
        return
    if shot.spotter:
        yield f"{shot.spotter.label} sees it. {shot.field.sighting(shot.spotter, shot.target).why}"
    expertise = shot.firer.training.expertise
    yield f"Expertise {expertise}+{''.join(f', {size:+d} {name}' for name, size in shot.modifiers.items())}."
    if shot.cover.keys() - shot.modifiers.keys():
        yield "The weapon ignores cover."
    roll = f"a 6, and then {expertise}+" if shot.to_hit > 6 else f"{max(shot.to_hit, 1)}+"
    yield f"Roll {counted(shot.dice, 'die', 'dice')} for {roll}."
    if shot.hit.is_on_the_crew:
        yield "It can hit only the crew."
    elif shot.target.lead.is_a_vehicle:
        yield f"It hits the {shot.hit.facing}."


def _verdict(shot: Shot) -> tuple[bool, bool, bool, int | None]:
    is_seen = shot.sighting.sight or shot.spotter is not None
    to_hit = None if shot.refusal or not shot.dice else shot.to_hit
    return shot.in_range, shot.sighting.sight, is_seen and bool(shot.cover), to_hit


def is_a_close_call(shot: Shot, firers: Sequence[Combatant], targets: Sequence[Combatant], weapon: str | None) -> bool:
    """Tell whether the verdict would change with the firers, the targets or the terrain's edges a little way off."""
    steps = _steps(shot.field, shot.firer, targets)
    cases = zip(*(sightings_in_doubt(shot.field, each, targets, steps) for each in firers), strict=True)
    return any(_verdict(_best_shot(shot.field, firers, shot.target, case, weapon)) != _verdict(shot) for case in cases)


def is_sight_in_doubt(field: Battlefield, firer: Combatant, target: Unit) -> bool:
    """Tell whether it is a close call in sight or cover, which the player can settle by looking."""
    own, others = field.sighting(firer, target), sightings_in_doubt(field, firer, target.combatants)
    return any(each.sight != own.sight or (own.sight and each.cover != own.cover) for each in others)


def sightings_in_doubt(
    field: Battlefield, firer: Combatant, targets: Sequence[Combatant], steps: Floats | None = None
) -> Iterator[UnitSighting]:
    """Yield how the firer sees the targets with either end moved by each step, and then with the terrain resized."""
    combined = partial(unit_sighting, any_will_do=field.options.fire_at_those_seen)
    steps = _steps(field, firer, targets) if steps is None else steps
    yield from map(combined, field.sight_cache.nudged(firer, targets, steps))
    for other in map(Battlefield, with_terrain_in_doubt(field.table)):
        yield combined(other.sight_cache.sightings([firer], targets)[0])


def _steps(field: Battlefield, firer: Combatant, targets: Sequence[Combatant]) -> Floats:
    nearest = min(targets, key=lambda each: field.ranges(firer)[each.index])
    return nudges(firer.figure, nearest.figure, directions=8)
