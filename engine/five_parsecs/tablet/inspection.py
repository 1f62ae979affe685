"""Builds what a tap on a figure shows: its profile, its reach, what it can see, and its shots."""

from collections.abc import Iterator
from typing import get_args

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import AiType, Profile
from engine.five_parsecs.firing.aim import CLOSE_RANGE
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.tablet.maps import sight_map
from engine.five_parsecs.turns.movement import reach_areas
from engine.play.forms import Control
from engine.play.log import Badges
from engine.play.marks import Area
from engine.play.ruleset import Inspection
from engine.play.wording import inches, that_hold
from engine.table.pieces import Figure, Table


def inspect(field: Battlefield, combatant: Combatant, weapon_name: str | None) -> Inspection:
    profile, speed = combatant.profile, field.speed(combatant)
    weapon = profile.weapon(weapon_name)
    lines = [Shot(field, combatant, other, weapon).line() for other in field.opponents(combatant)]
    reach = () if profile.moved else reach_areas(field, combatant, speed)
    return Inspection(
        profile={
            "Reactions": f"{combatant.score('reactions')}",
            "Speed": inches(speed),
            "Combat Skill": f"{combatant.score('combat_skill'):+}",
            "Toughness": f"{combatant.toughness}",
            "Tech": f"{combatant.score('tech')}",
        },
        weapons={
            each.name: f"{each.summary}, {profile.used.count(each.name)} used" if each.uses else each.summary
            for each in profile.usable_weapons
        },
        weapon=weapon.name if weapon else None,
        notes=tuple(f"{item.name.capitalize()}: {item.summary}." for item in profile.items if item.summary),
        marks=(sight_map(field, combatant), *reach, *_ranges(combatant), *lines),
    )


def _ranges(combatant: Combatant) -> Iterator[Area]:
    labels: dict[int, list[str]] = {CLOSE_RANGE: ["close"]} if combatant.profile.guns else {}
    for weapon in dict.fromkeys(combatant.profile.usable_weapons):
        if weapon.range:
            labels.setdefault(weapon.range, []).append(weapon.name)
    for distance, names in labels.items():
        ring = combatant.stance.base.polygon(combatant.figure.at, margin=distance)
        yield Area.of(ring, "range", f'{", ".join(names)} {distance}"')


def badges(table: Table) -> Badges:
    return {figure.id: _conditions(Profile.of(figure)) for figure in table.figures}


def _conditions(profile: Profile) -> tuple[str, ...]:
    conditions = {
        profile.role: profile.role,
        f"Stun {profile.stun}": profile.stun,
        "cannot act": profile.paralysed,
        "terrified": profile.terrified,
        "holding": profile.holding,
        "quick": profile.quick and not (profile.holding or profile.acted),
        "moved": profile.moved,
        "acted": profile.acted,
    }
    return that_hold(conditions)


def controls(figure: Figure) -> Iterator[Control]:
    profile = Profile.of(figure)
    yield Control(field="stun", label="Stun", value=profile.stun)
    yield Control(field="moved", label="Has moved", value=profile.moved)
    yield Control(field="acted", label="Has acted", value=profile.acted)
    if figure.side == "enemy":
        yield Control(field="ai", label="Behaviour", value=profile.ai, choices=get_args(AiType))
    else:
        yield Control(field="fired", label="Fired last turn", value=profile.fired)
