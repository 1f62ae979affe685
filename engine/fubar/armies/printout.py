"""An army's profiles and weapons, for the builder and for the roster that is printed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from engine.fubar.armies.catalogue import ArmyCatalogue
from engine.fubar.armies.designs import Army, Design, name_in
from engine.fubar.armies.organisation import remarks
from engine.fubar.troops.combatant import is_armoured, training_of
from engine.fubar.troops.levels import HANDLING
from engine.fubar.troops.skills import FACTIONS, SKILLS
from engine.play.forms import Printout, Section, StatLine
from engine.play.wording import counted, inches, that_hold
from engine.squads.wording import quantity

COLUMNS = {
    "Figure": 4.2,
    "Level": 1.9,
    "Act": 1,
    "Exp": 1,
    "Supp": 1.2,
    "Save": 1.1,
    "Weapons and rules": 8.3,
    "Pts each": 1.3,
}


def roster_of(catalogue: ArmyCatalogue, army: Army) -> Printout:
    units = Counter(catalogue.units_in(army))
    everyone = [design for key in units for design in catalogue.figures_in(key)]
    sections = [
        Section(
            title=f"{quantity(count, name_in(key))}: {catalogue.points(key)} points{' each' if count > 1 else ''}",
            columns=COLUMNS,
            rows=tuple(_row(catalogue, *each, units=count) for each in Counter(catalogue.figures_in(key)).items()),
        )
        for key, count in units.items()
    ]
    if rules := tuple(_rules(everyone)):
        sections.append(Section(title="Special rules", columns={"Rule": 4.2, "Effect": 15.8}, rows=rules))
    lines = f"FUBAR. {totals(catalogue, army)}", *remarks(catalogue, army)
    return Printout(title=army.name, lines=lines, sections=tuple(sections))


def totals(catalogue: ArmyCatalogue, army: Army) -> str:
    units = list(catalogue.units_in(army))
    figures = sum(len(catalogue.figures_in(each)) for each in units)
    return f"{catalogue.points(*units)} points: {counted(len(units), 'unit')}, {counted(figures, 'figure')}."


def stat_lines(catalogue: ArmyCatalogue, figures: Iterable[Design]) -> tuple[StatLine, ...]:
    """Return a line for each kind of figure, with the number of them."""
    return tuple(_stat_line(catalogue, design, count) for design, count in Counter(figures).items())


def _stat_line(catalogue: ArmyCatalogue, design: Design, count: int) -> StatLine:
    training, is_a_vehicle = training_of(design, design.level), design.chassis != "none"
    weapons = Counter(catalogue.weapons_of(design))
    limit = None if is_a_vehicle or "gun team" in design.skills else training.suppression_limit
    return StatLine(
        name=quantity(count, design.name),
        scores={
            "Level": design.level.capitalize(),
            "Activation": f"{training.activation}+",
            "Expertise": f"{training.expertise}+",
            "Suppress": str(limit or "-"),
            "Save": f"{design.save or 6}+" if design.save or is_a_vehicle else "-",
        },
        weapons=tuple(f"{quantity(number, each.name)}: {each.summary}" for each, number in weapons.items()),
        rules=tuple(_details(design)),
    )


def _row(catalogue: ArmyCatalogue, design: Design, count: int, units: int) -> tuple[str, ...]:
    line = _stat_line(catalogue, design, count)
    words = [*line.weapons, *line.rules]
    if design.command_points:
        words.append("/ ".join(["[  ] " * design.command_points] * count * units))
    return line.name, *line.scores.values(), "\n".join(words), str(catalogue.cost_of(design))


def _details(design: Design) -> Iterator[str]:
    usual, is_a_vehicle = HANDLING[design.chassis][design.weight], design.chassis != "none"
    speed, turning = design.speed or usual.speed, usual.turning if design.turning is None else design.turning
    facts = {
        f"{design.weight} {design.chassis}, {inches(speed)}": is_a_vehicle,
        f"moves {inches(speed)}": not is_a_vehicle,
        design.faction: design.faction != "none",
        f"{inches(turning)} between turns": turning,
        "heavy armour": is_armoured(design, is_a_vehicle=is_a_vehicle),
        f"carries {counted(design.squads, 'squad')}": design.squads,
        f"counts as {design.wounds} figures": design.wounds > 1,
        f"{counted(design.blows or 0, 'die', 'dice')} in close combat": design.blows,
        f"{design.melee_bonus:+d} in close combat": design.melee_bonus,
    }
    if words := ", ".join([*that_hold(facts), *design.skills]):
        yield words[0].upper() + words[1:]
    yield from filter(None, [design.notes])
    if design.command_points:
        yield counted(design.command_points, "Command Point")


def _rules(designs: Sequence[Design]) -> Iterator[tuple[str, str]]:
    for faction in dict.fromkeys(each.faction for each in designs if each.faction != "none"):
        yield faction, FACTIONS[faction]
    for skill in sorted({skill for each in designs for skill in each.skills}):
        yield skill.capitalize(), SKILLS[skill].effect
