"""What a tap on a figure shows: its reach, its ranges, what it can see, and its shots."""

from collections.abc import Iterator
from typing import get_args

import numpy as np
import shapely

from engine.five_parsecs.aim import CLOSE_RANGE, Aim, Firer
from engine.five_parsecs.battlefield import DASH, Battlefield, Fighter
from engine.five_parsecs.measuring import Shot
from engine.five_parsecs.profile import Profile, Temper
from engine.play.marks import Area, Shading
from engine.play.ruleset import Control, Inspection
from engine.table.network import Network
from engine.table.pieces import Figure

CELL = 0.5
TROOPER = Figure(id="trooper", side="enemy", at=(0, 0))


def inspect(field: Battlefield, fighter: Fighter, weapon_name: str | None) -> Inspection:
    profile = fighter.profile
    weapon = profile.weapon(weapon_name)
    lines = [Shot(field, fighter, other, weapon).line() for other in field.opponents(fighter)]
    return Inspection(
        profile={
            "Reactions": f"{profile.reactions:g}",
            "Speed": f'{profile.speed:g}"',
            "Combat Skill": f"{profile.combat_skill:+g}",
            "Toughness": f"{profile.toughness:g}",
        },
        weapons={carried.name: carried.summary for carried in profile.weapons},
        weapon=weapon.name if weapon else None,
        marks=(sight_map(field, fighter), *_reach(field, fighter), *_ranges(fighter), *lines),
    )


def sight_map(field: Battlefield, fighter: Fighter) -> Shading:
    """How the fighter would see an ordinary figure standing in the middle of each cell."""
    columns, rows = (np.arange(CELL / 2, side, CELL) for side in field.table.size)
    at = np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)
    places = field.scene.stance(TROOPER).elsewhere(at, field.scene.surface_at(at))
    aim = Aim(Firer.standing(field, fighter), places)
    letters = np.where(aim.sight, np.where(aim.cover, "c", "o"), "h").reshape(len(rows), len(columns))
    return Shading(cell=CELL, rows=tuple("".join(row) for row in letters.tolist()))


def _reach(field: Battlefield, fighter: Fighter) -> Iterator[Area]:
    speed = fighter.profile.speed

    def area(allowance: float) -> shapely.Geometry:
        return Network(field.walker(fighter, allowance), within=allowance).reach(allowance).area()

    yield Area.of(area(speed + DASH), "extra-reach", f'Dash {speed + DASH:g}"')
    yield Area.of(area(speed), "reach", f'Move {speed:g}"')


def _ranges(fighter: Fighter) -> Iterator[Area]:
    labels: dict[int, list[str]] = {CLOSE_RANGE: ["close"]} if fighter.profile.guns else {}
    for weapon in fighter.profile.weapons:
        if weapon.range:
            labels.setdefault(weapon.range, []).append(weapon.name)
    for distance, names in labels.items():
        ring = fighter.stance.base.polygon(fighter.figure.at, margin=distance)
        yield Area.of(ring, "range", f'{", ".join(names)} {distance}"')


def controls(figure: Figure) -> Iterator[Control]:
    profile = Profile.of(figure)
    yield Control(field="stun", label="Stun", value=profile.stun)
    yield Control(field="moved", label="Has moved", value=profile.moved)
    if figure.side == "enemy":
        yield Control(field="acted", label="Has acted", value=profile.acted)
        yield Control(field="ai", label="Behaviour", value=profile.ai, choices=get_args(Temper))
    else:
        yield Control(field="fired", label="Fired last turn", value=profile.fired)
