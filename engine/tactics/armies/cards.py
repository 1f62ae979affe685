"""Each unit's profiles and weapons, for the builder and for the cards that are printed."""

from collections.abc import Iterable, Iterator

from engine.play.forms import Printout, Section, StatLine
from engine.play.wording import counted, inches
from engine.squads.wording import quantity
from engine.tactics.armies.designs import Design, Enlisted, Fields
from engine.tactics.troops.abilities import ABILITIES
from engine.tactics.troops.profile import Profile

SCORES = "Speed", "React", "Skill", "Tough", "KP", "Savvy", "Train"
COLUMNS = {"Figures": 2.7, **dict.fromkeys(SCORES, 1.65), "KP": 1, "Weapons": 7, "Special rules": 5}


def cards(title: str, lines: Iterable[str], units: Iterable[Enlisted]) -> Printout:
    sections = (_card(part.design, part.roster) for unit in units for part in unit.parts)
    return Printout(title=title, lines=tuple(lines), sections=tuple(sections))


def stat_lines(*designs: Design) -> tuple[StatLine, ...]:
    """Return a line for each kind of figure, with the number of them."""
    lines = [_stat_line(figure) for design in designs for figure in design.figures()]
    return tuple(
        line.model_copy(update={"name": quantity(lines.count(line), line.name)})
        for index, line in enumerate(lines)
        if line not in lines[:index]
    )


def scores_of(profile: Profile) -> dict[str, str]:
    values = (
        *(inches(profile.speed), profile.reactions, f"{profile.combat_skill:+d}", profile.toughness),
        *(profile.kill_points, f"{profile.savvy:+d}", f"{profile.training:+d}"),
    )
    return dict(zip(SCORES, map(str, values), strict=True))


def fittings_of(design: Design) -> list[str]:
    armor = [] if design.armor == "none" else [f"{design.armor} armor"]
    deployment = [] if design.deployment == "conventional" else [design.deployment]
    changes = *(name.lower() for name in design.added), *(f"no {name.lower()}" for name in design.removed)
    return [*design.options, *armor, *changes, *design.skills, *deployment]


def _card(design: Design, roster_id: str | None) -> Section:
    kind = f"{design.species} {design.kind.lower()}" if design.template.type != "vehicle" else design.kind
    names = dict.fromkeys([design.label, kind])
    title = " · ".join([*names, *fittings_of(design), counted(design.points, "point")])
    lines = stat_lines(design)
    rows = ((each.name, *each.scores.values(), "\n".join(each.weapons), "\n".join(each.rules)) for each in lines)
    return Section(title=title, columns=COLUMNS, rows=tuple(rows), subject=roster_id)


def _stat_line(figure: Fields) -> StatLine:
    profile = Profile.model_validate(figure)
    return StatLine(
        name=figure.get("title") or figure.get("vehicle") or profile.rank.replace("military", "soldier"),
        scores=scores_of(profile),
        weapons=tuple(f"{arm.name}: {arm.weapon.summary}" for arm in profile.arms),
        rules=tuple(_rules(profile)),
    )


def _rules(profile: Profile) -> Iterator[str]:
    bonuses = {
        "Morale": profile.morale,
        "Observation": profile.observation,
        "attack in an assault": profile.attacks - 1,
    }
    yield from (f"+{bonus} {name}" for name, bonus in bonuses.items() if bonus)
    yield from (f"Saves on {save}+" for save in profile.saves)
    if profile.vehicle != "none":
        yield profile.drive.capitalize() + (f", carries {profile.capacity}" if profile.capacity else "")
    yield from (f"{rule.capitalize()}: {ABILITIES[rule]}" for rule in profile.rules)
