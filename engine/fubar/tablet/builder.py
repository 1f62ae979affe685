"""The army builder: a form for each of the player's own armies, units, figures and weapons."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from engine.fubar.armies.catalogue import PARTS, ArmyCatalogue, Library, LibrarySection
from engine.fubar.armies.designs import Army, Design, Lineup, name_in
from engine.fubar.armies.organisation import remarks
from engine.fubar.armies.points import cost_breakdown, weapon_cost
from engine.fubar.armies.printout import in_brief, roster_of, totals
from engine.fubar.troops.weapons import Weapon
from engine.play.catalogue import NamedEntry, one_of
from engine.play.forms import Form, FormContext, FormHandler, FormResult, Link, Printout, Values, controls_of
from engine.play.wording import counted
from engine.squads.forms import check_in_library, entry_form, library_links
from engine.table.records import InputError

DEFAULT_SIZES = range(6, 12)


class Kind(NamedTuple):
    model: type[NamedEntry]
    noun: str
    group: str


KINDS: dict[LibrarySection, Kind] = {
    "armies": Kind(Army, "an army", "Your armies"),
    "units": Kind(Lineup, "a unit", "Your units"),
    "figures": Kind(Design, "a figure", "Your figures and vehicles"),
    "weapons": Kind(Weapon, "a weapon", "Your weapons"),
}


def builder_links(context: FormContext) -> Iterator[Link]:
    for section, kind in KINDS.items():
        verb = "Build" if section == "armies" else "Make"
        yield from library_links(context, section, f"{verb} {kind.noun}", kind.group)


class Picker:
    """Maps catalogue keys to the labels that a list shows, each with its points."""

    def __init__(self, kind: str, keys: Iterable[str], points: Callable[[str], int] | None = None) -> None:
        self._kind, self.labels = kind, {key: f"{key} ({points(key)})" if points else key for key in keys}

    def key(self, picked: str) -> str:
        keys = {label: key for key, label in self.labels.items()}
        return keys.get(picked) or one_of(self._kind, self.labels, picked)


def picker_for(catalogue: ArmyCatalogue, field: str) -> Picker:
    if field == "weapons":
        return Picker("weapon", catalogue.weapons)
    on_foot = [key for key, each in catalogue.designs.items() if each.chassis == "none"]
    return Picker(field.removesuffix("s"), catalogue.units if field == "units" else on_foot, catalogue.points)


def _saved_entry(section: LibrarySection, context: FormContext) -> NamedEntry | None:
    entries: Mapping[str, NamedEntry] = getattr(Library.model_validate(context.library), section)
    check_in_library(entries, context)
    return entries.get(context.subject or "")


def _form(section: LibrarySection, context: FormContext) -> Form:
    old, catalogue = _saved_entry(section, context), ArmyCatalogue.of(context.library)
    entry, choices = old or KINDS[section].model.model_construct(name=""), {}
    tally = _summary(catalogue, entry)
    if field := PARTS.get(section):
        labels = picker_for(catalogue, field).labels
        entry = entry.model_copy(update={field: tuple(labels[each] for each in getattr(entry, field))})
        choices = {field: labels.values()}
    new = KINDS[section].noun.capitalize()
    return entry_form(context, new, controls_of(entry, choices), tally=tally, can_print=section == "armies")


def _entry(section: LibrarySection, context: FormContext, values: Values) -> NamedEntry:
    old = _saved_entry(section, context)
    entry = KINDS[section].model.model_validate((old.model_dump() if old else {}) | dict(values))
    if isinstance(entry, Weapon) and entry.close_range > entry.range:
        raise InputError("its close range is longer than its range")
    if isinstance(entry, Design) and entry.squads and entry.chassis == "none":
        raise InputError("only a vehicle carries squads; pick its kind under “Vehicle”")
    if field := PARTS.get(section):
        picker = picker_for(ArmyCatalogue.of(context.library), field)
        return entry.model_copy(update={field: tuple(map(picker.key, getattr(entry, field)))})
    return entry


def _submit(section: LibrarySection, context: FormContext, values: Values | None = None) -> FormResult:
    entry = None if values is None else _entry(section, context, values)
    if entry and section in ("armies", "units") and not getattr(entry, PARTS[section]):
        raise InputError(f"add some {PARTS[section]} to it first")
    library = Library.model_validate(context.library).replacing(section, context.subject, entry)
    return FormResult(library=library.model_dump(mode="json"))


def _revised(section: LibrarySection, context: FormContext, values: Values) -> Form:
    tally = _summary(ArmyCatalogue.of(context.library), _entry(section, context, {**values, "name": "unnamed"}))
    return _form(section, context).model_copy(update={"tally": tally})


def _summary(catalogue: ArmyCatalogue, entry: NamedEntry) -> tuple[str, ...]:
    if isinstance(entry, Army):
        return totals(catalogue, entry), *in_brief(catalogue, entry), *remarks(catalogue, entry)
    if isinstance(entry, Lineup):
        size = len(entry.figures)
        advice = ["A unit is usually a leader and 5 to 10 more."] if size not in DEFAULT_SIZES else []
        leader = [f"It is led by the {name_in(first)}." for first in entry.figures[:1]]
        return f"{catalogue.points(*entry.figures)} points: {counted(size, 'figure')}.", *leader, *advice
    if isinstance(entry, Design):
        parts = cost_breakdown(entry, entry.level, catalogue.weapons_of(entry))
        by_formula = ", ".join(f"{part} {cost}" for part, cost in parts.items())
        return (f"{catalogue.cost_of(entry)} points. By the formula: {by_formula}.",)
    return (f"{weapon_cost(entry)} points, as a figure's main weapon.",) if isinstance(entry, Weapon) else ()


def _printout(context: FormContext, values: Values) -> Printout:
    name = str(values.get("name") or context.subject or "").strip() or "An army"
    army = Army.model_validate(_entry("armies", context, {**values, "name": name}))
    return roster_of(ArmyCatalogue.of(context.library), army)


BUILDER: dict[str, FormHandler] = {
    section: FormHandler(
        partial(_form, section),
        partial(_submit, section),
        partial(_submit, section),
        partial(_revised, section),
        _printout if section == "armies" else None,
    )
    for section in KINDS
}
