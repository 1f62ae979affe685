"""What a tap on a figure shows: its profile, its reach, what it can see, and its shots."""

from collections.abc import Iterator
from typing import get_args

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.fighter import Fighter
from engine.five_parsecs.figures.profile import Profile, Temper
from engine.five_parsecs.firing.aim import CLOSE_RANGE
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.tablet.maps import sight_map
from engine.five_parsecs.turns.trips import reach_areas
from engine.play.forms import Control
from engine.play.log import Badges
from engine.play.marks import Area
from engine.play.ruleset import Inspection
from engine.play.wording import inches, that_hold
from engine.table.pieces import Figure, Table


def inspect(field: Battlefield, fighter: Fighter, weapon_name: str | None) -> Inspection:
    profile, speed = fighter.profile, field.speed(fighter)
    weapon = profile.weapon(weapon_name)
    lines = [Shot(field, fighter, other, weapon).line() for other in field.opponents(fighter)]
    return Inspection(
        profile={
            "Reactions": f"{fighter.score('reactions')}",
            "Speed": inches(speed),
            "Combat Skill": f"{fighter.score('combat_skill'):+}",
            "Toughness": f"{fighter.toughness}",
            "Tech": f"{fighter.score('tech')}",
        },
        weapons={
            each.name: each.summary + f", {profile.used.count(each.name)} used" * bool(each.uses)
            for each in profile.arms
        },
        weapon=weapon.name if weapon else None,
        notes=tuple(f"{item.name.capitalize()}: {item.summary}." for item in profile.items if item.summary),
        marks=(
            sight_map(field, fighter),
            *(() if profile.moved else reach_areas(field, fighter, speed)),
            *_ranges(fighter),
            *lines,
        ),
    )


def _ranges(fighter: Fighter) -> Iterator[Area]:
    labels: dict[int, list[str]] = {CLOSE_RANGE: ["close"]} if fighter.profile.guns else {}
    for weapon in dict.fromkeys(fighter.profile.arms):
        if weapon.range:
            labels.setdefault(weapon.range, []).append(weapon.name)
    for distance, names in labels.items():
        ring = fighter.stance.base.polygon(fighter.figure.at, margin=distance)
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
        yield Control(field="ai", label="Behaviour", value=profile.ai, choices=get_args(Temper))
    else:
        yield Control(field="fired", label="Fired last turn", value=profile.fired)
