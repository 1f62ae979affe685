"""The measurement of a shot, with its reasons."""

from collections.abc import Iterator, Sequence
from itertools import chain

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.shot import Shot
from engine.fubar.ground.sightings import unit_sighting
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.weapons import Arm, Weapon, weapon_called
from engine.play.catalogue import lookup_key
from engine.play.ruleset import Measurement
from engine.play.wording import counted, inches, percent
from engine.table.arrays import Floats
from engine.table.pieces import Table
from engine.table.records import InputError
from engine.table.sight.doubt import nudges, with_terrain_in_doubt

BARE_HANDS = Weapon(name="bare hands", range=1e-9, points=0)


def shot_at(field: Battlefield, firers: Sequence[Combatant], targets: Sequence[Combatant], weapon: str | None) -> Shot:
    """Return the shot of the nearest firer that has one. The targets are a whole unit, or one figure of it."""
    if {*firers} & {*targets}:
        raise InputError(f"{firers[0].label!r} cannot be measured against itself")
    unit, rows = field.unit_of(targets[0]), field.sight_cache.sightings(firers, targets)
    views = (unit_sighting(row, any_will_do=field.options.fire_at_those_seen) for row in rows)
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
    table, nearest = shot.field.table, min(targets, key=lambda each: shot.field.ranges(shot.firer)[each.index])
    steps = nudges(shot.firer.figure, nearest.figure, directions=8)
    moved = (_moved(table, end, step) for end in (firers, targets) for step in steps)
    for field in map(Battlefield, chain(moved, with_terrain_in_doubt(table))):
        new_firers, new_targets = ([field.combatants[each.index] for each in some] for some in (firers, targets))
        if _verdict(shot_at(field, new_firers, new_targets, weapon)) != _verdict(shot):
            return True
    return False


def _moved(table: Table, combatants: Sequence[Combatant], step: Floats) -> Table:
    for each in combatants:
        table = table.including(each.figure.model_copy(update={"at": tuple((each.figure.at + step).tolist())}))
    return table
