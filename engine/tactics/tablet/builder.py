"""The army builder: a form for each of the player's own units and armies."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial

from engine.play.catalogue import by_distinct_label
from engine.play.forms import (
    HEADING_SEPARATOR,
    ChoiceCard,
    Control,
    Form,
    FormContext,
    FormHandler,
    FormResult,
    Link,
    Printout,
    StatLine,
    Values,
    controls_of,
    with_cards,
)
from engine.play.wording import counted, listed
from engine.squads.forms import check_in_library, entry_form, library_links
from engine.table.records import InputError
from engine.tactics.armies.cards import cards, stat_lines
from engine.tactics.armies.designs import ARMY_SPECIES, DEPLOYMENTS, ON_FOOT, Design, Enlisted
from engine.tactics.armies.kinds import SKILLS, SPECIES, TEMPLATES, Upgrade
from engine.tactics.armies.library import READY_MADE, Army, Library
from engine.tactics.armies.organisation import objections
from engine.tactics.tablet.labels import Labels, as_they_are, labelled, unlabelled
from engine.tactics.troops.abilities import ABILITIES
from engine.tactics.troops.weapons import WEAPONS, mounted


def builder_links(context: FormContext) -> Iterator[Link]:
    for section, new in {"armies": "Build an army", "units": "Make a unit", "scenarios": "Write a scenario"}.items():
        yield from library_links(context, section, new, f"Your {section}")


def _priced(prices: Mapping[str, int]) -> dict[str, str]:
    return {name: f"{name} ({points:+d})" if points else name for name, points in prices.items()}


def _heading(kind: str) -> str:
    return f"{TEMPLATES[kind.partition('+')[0]].element.capitalize()}s{HEADING_SEPARATOR}"


KIND_LABELS: Labels = {"kind": {name: _heading(name) + name for name in TEMPLATES.names}}


def unit_labels(context: FormContext, kind: str) -> Labels:
    template, library = TEMPLATES[kind], Library.on(context)
    designs = {each.name: each for each in library.units.values()}
    designs |= {name: Design(kind=name) for name in TEMPLATES.names}
    carriers = {name: each.points for name, each in designs.items() if each.capacity}
    models = by_distinct_label(context.crew, lambda each: each.label)
    skills = [each for each in SKILLS if each.holder in template.holders]
    carried = {name for each in Design(kind=kind).figures() for name in each["weapons"]}
    carried |= {name for each in template.upgrades for name in each.adds}
    return KIND_LABELS | {
        "species": as_they_are([ARMY_SPECIES, *SPECIES.names]),
        "options": _priced({each.name: each.points for each in template.upgrades}),
        "skills": {
            each.name: f"{each.holder.capitalize()}{HEADING_SEPARATOR}{each.name} ({each.points:+d})" for each in skills
        },
        "transport": _priced({ON_FOOT: 0} | carriers) if template.type != "vehicle" else {},
        "miniatures": {each.id: label for label, each in models.items()},
        "deployment": _priced({str(name): points for name, points in DEPLOYMENTS.items()}),
        "added": _priced({each.name: each.points for each in WEAPONS if each.points}),
        "removed": as_they_are(sorted(carried)),
    }


def unit_controls(design: Design, labels: Labels) -> tuple[Control, ...]:
    """Build the controls that fit out a unit, with a card for each kind of unit, option, skill and weapon."""
    species = "Human" if design.species == ARMY_SPECIES else design.species
    lines: dict[str, dict[str, tuple[StatLine, ...]]] = {
        "kind": {name: _ready_made_lines(name, species) for name in TEMPLATES.names},
        "options": {each.name: (_upgrade_line(each),) for each in design.template.upgrades},
        "skills": {each.name: (StatLine(rules=(each.summary,)),) for each in SKILLS},
        "added": {each.name: (StatLine(weapons=(each.summary,)),) for each in WEAPONS},
    }
    choice_cards = {
        field: {label: ChoiceCard(stat_lines=of[name]) for name, label in labels[field].items() if name in of}
        for field, of in lines.items()
    }
    return with_cards(labelled(controls_of(design), labels), choice_cards)


def _lines_of(unit: Enlisted) -> tuple[StatLine, ...]:
    return stat_lines(*(part.design for part in unit.parts))


@cache
def _ready_made_lines(name: str, species: str) -> tuple[StatLine, ...]:
    return _lines_of(Enlisted.named(name, species))


def _upgrade_line(upgrade: Upgrade) -> StatLine:
    rules = [f"In place of the {listed([name.lower() for name in upgrade.drops])}"] if upgrade.drops else []
    if upgrade.gives:
        rules.append(ABILITIES[upgrade.gives])
    return StatLine(weapons=tuple(f"{name}: {mounted(name)[0].summary}" for name in upgrade.adds), rules=tuple(rules))


def design_from(
    labels_for: Callable[[str], Labels], old: Design, values: Values, *, is_lenient: bool = False
) -> Design:
    """Read a design from a form's values. With `is_lenient`, values for another kind of unit are dropped."""
    kind = Design.model_validate({"kind": unlabelled(values, KIND_LABELS).get("kind", old.kind)}).kind
    labels = labels_for(kind)
    kept = old.model_dump(include=None if kind == old.kind else {"name", "species"})
    labels["miniatures"] |= {each: each for each in old.miniatures if each not in labels["miniatures"]}
    design = Design.model_validate(kept | unlabelled(values, labels, is_lenient=is_lenient))
    return design.model_copy(update={"name": design.name.strip()})


def unit_tally(context: FormContext, design: Design, species: str = "Human") -> tuple[str, ...]:
    unit = Library.on(context).enlisted(design, species)
    takes_the_species = design.species == ARMY_SPECIES and design.template.element not in ("vehicle", "creature")
    whose = f" as {species}s" if takes_the_species else ""
    faults = (f"Not allowed: {fault}." for fault in dict.fromkeys(unit.faults()))
    skills = (f"{each}: {SKILLS[each].summary}." for each in design.skills)
    return f"{counted(unit.points, 'point')}{whose}.", *faults, *skills


def check_legal(context: FormContext, design: Design, species: str = "Human") -> None:
    if fault := next(Library.on(context).enlisted(design, species).faults(), None):
        raise InputError(f"not allowed: {fault}")


def _design(context: FormContext, values: Values, *, is_lenient: bool = False) -> Design:
    library = Library.on(context)
    check_in_library([*library.units, *READY_MADE], context)
    old = library.units.get(context.subject or "", Design())
    if context.subject in READY_MADE:
        old = library.copy_of(context.subject)
    return design_from(partial(unit_labels, context), old, values, is_lenient=is_lenient)


def _unit_form(context: FormContext, values: Values | None = None) -> Form:
    design = _design(context, values or {}, is_lenient=True)
    return entry_form(
        _as_new(context),
        "A unit of your own",
        unit_controls(design, unit_labels(context, design.kind)),
        tally=unit_tally(context, design),
        stat_lines=_lines_of(Library.on(context).enlisted(design, "Human")),
        can_print=True,
    )


def _as_new(context: FormContext) -> FormContext:
    """Drop the subject if it is a ready-made unit, since what is saved is then a new entry."""
    return replace(context, subject=None) if context.subject in READY_MADE else context


def _submit_unit(context: FormContext, values: Values) -> FormResult:
    check_legal(context, design := _design(context, values))
    library = Library.on(context).replacing("units", _as_new(context).subject, design.name, design)
    if any(each.transport == design.name for each in library.units.values()) and design.template.type != "vehicle":
        raise InputError("it is another unit's transport, so it must be a vehicle")
    return saving(library)


def _print_unit(context: FormContext, values: Values) -> Printout:
    design = _design(context, values, is_lenient=True)
    return cards(design.label, (), [Library.on(context).enlisted(design, "Human")])


def _army_labels(context: FormContext, army: Army) -> Labels:
    library = Library.on(context)
    headings = dict.fromkeys(library.units, f"Your own{HEADING_SEPARATOR}")
    headings |= {name: _heading(name) for name in READY_MADE}
    others = (each for each in library.armies.values() if each.name != context.subject)
    platoons = [each for each in others if "platoon" in each.organisation]
    prices = {each.name: sum(unit.points for unit in library.muster(each)) for each in platoons}
    return {
        "species": as_they_are(SPECIES.names),
        "platoons": {name: f"{name} ({points})" for name, points in prices.items() if army.organisation == "company"},
        "units": {
            name: f"{heading}{name} ({library.enlisted(name, army.species).points})"
            for name, heading in headings.items()
        },
    }


def _army(context: FormContext, values: Values) -> Army:
    check_in_library(armies := Library.on(context).armies, context)
    fields = armies.get(context.subject or "", Army()).model_dump(mode="json") | dict(values)
    shape = Army.model_validate(fields | {"units": (), "platoons": ()})
    fields |= {} if shape.organisation == "company" else {"platoons": []}
    army = Army.model_validate(unlabelled(fields, _army_labels(context, shape)))
    return army.model_copy(update={"name": army.name.strip()})


def _army_tally(library: Library, army: Army) -> tuple[str, ...]:
    units = list(library.muster(army))
    figures = sum(len(each.design.figures()) + bool(each.carrier) for each in units)
    verdict = [] if army.organisation == "free-form" else [f"It is a legal {army.organisation}."]
    points = sum(each.points for each in units)
    return (
        f"{counted(points, 'point')}: {counted(len(units), 'unit')}, {counted(figures, 'figure')}.",
        *(dict.fromkeys(objections(library, army)) or verdict),
    )


def _army_form(context: FormContext, values: Values | None = None) -> Form:
    army = _army(context, values or {})
    library, labels = Library.on(context), _army_labels(context, army)
    units = {label: _unit_card(library, name, army.species) for name, label in labels["units"].items()}
    controls = with_cards(labelled(controls_of(army), labels), {"units": units})
    return entry_form(context, "An army", controls, tally=_army_tally(library, army), can_print=True)


def _unit_card(library: Library, name: str, species: str) -> ChoiceCard:
    is_ready_made = name not in library.units
    lines = _ready_made_lines(name, species) if is_ready_made else _lines_of(library.enlisted(name, species))
    return ChoiceCard(stat_lines=lines, form="units", subject=name, is_ready_made=is_ready_made)


def _submit_army(context: FormContext, values: Values) -> FormResult:
    """Save an army, even one that breaks the limits, as a solo game allows."""
    army = _army(context, values)
    if not (army.units or army.platoons):
        raise InputError("add some units to it first")
    library = Library.on(context).replacing("armies", context.subject, army.name, army)
    if "platoon" not in army.organisation and any(army.name in each.platoons for each in library.armies.values()):
        raise InputError("it is part of a company, so it must be a platoon")
    return saving(library)


def _print_army(context: FormContext, values: Values) -> Printout:
    army, library = _army(context, values), Library.on(context)
    return cards(army.name or "An army", _army_tally(library, army), library.muster(army))


def saving(library: Library) -> FormResult:
    return FormResult(library=library.model_dump(mode="json"))


def delete_from(section: str, context: FormContext) -> FormResult:
    return saving(Library.on(context).replacing(section, context.subject, None))


BUILDER = {
    "units": FormHandler(_unit_form, _submit_unit, partial(delete_from, "units"), _unit_form, _print_unit),
    "armies": FormHandler(_army_form, _submit_army, partial(delete_from, "armies"), _army_form, _print_army),
}
