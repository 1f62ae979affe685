"""The army builder: a form for each of the player's own armies, units, figures and weapons."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.fubar.armies.catalogue import PARTS, READY_MADE_PARTS, ArmyCatalogue, Library, LibrarySection
from engine.fubar.armies.designs import OWN, Army, Design, Lineup, key_of, name_in, shown_as
from engine.fubar.armies.organisation import remarks
from engine.fubar.armies.points import cost_breakdown, weapon_cost
from engine.fubar.armies.printout import roster_of, stat_lines, totals
from engine.fubar.troops.weapons import Weapon
from engine.play.catalogue import NamedEntry, name_for_a_copy, one_of
from engine.play.forms import (
    ChoiceCard,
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
        self._kind = kind
        self.labels = {key: f"{shown_as(key)} ({points(key)})" if points else shown_as(key) for key in keys}

    def key(self, picked: str) -> str:
        """Find the key for a label, whatever price it shows, or for the bare name of an entry of the player's."""
        keys = {name: key for key in self.labels for name in (key, shown_as(key))}
        guesses = picked, picked.rpartition(" (")[0], key_of(OWN, picked)
        return keys[next((each for each in guesses if each in keys), None) or one_of(self._kind, keys, picked)]


def picker_for(catalogue: ArmyCatalogue, field: str) -> Picker:
    if field == "weapons":
        return Picker("weapon", catalogue.weapons)
    on_foot = [key for key, each in catalogue.designs.items() if each.chassis == "none"]
    return Picker(field.removesuffix("s"), catalogue.units if field == "units" else on_foot, catalogue.points)


def _saved_entry(section: LibrarySection, context: FormContext) -> NamedEntry | None:
    """Return the entry that is being changed. For a ready-made one, that is a copy under a name that is free."""
    library = Library.model_validate(context.library)
    entries: Mapping[str, NamedEntry] = getattr(library, section)
    if ready_made := _ready_made(section, context):
        name = name_for_a_copy(ready_made.name, [*library.figures, *library.units])
        # The printed cost would not follow the player's changes.
        return type(ready_made).model_validate(ready_made.model_dump(exclude={"cost"}) | {"name": name})
    check_in_library(entries, context)
    return entries.get(context.subject or "")


def _ready_made(section: LibrarySection, context: FormContext) -> NamedEntry | None:
    is_own = context.subject in context.library.get(section, ())
    return None if is_own else READY_MADE_PARTS.get(section, {}).get(context.subject or "")


def _as_new(section: LibrarySection, context: FormContext) -> FormContext:
    """Drop the subject if it is ready-made, since what is saved is then a new entry."""
    return replace(context, subject=None) if _ready_made(section, context) else context


def _form(section: LibrarySection, context: FormContext, entry: NamedEntry | None = None) -> Form:
    catalogue, choices, cards = ArmyCatalogue.of(context.library), {}, {}
    entry = entry or _saved_entry(section, context) or KINDS[section].model.model_construct(name="")
    tally = _summary(catalogue, entry)
    lines = stat_lines(catalogue, [entry]) if isinstance(entry, Design) else ()
    if field := PARTS.get(section):
        labels = picker_for(catalogue, field).labels
        entry = entry.model_copy(update={field: tuple(labels[each] for each in getattr(entry, field))})
        choices = {field: labels.values()}
        cards = {field: {label: _card(catalogue, field, key) for key, label in labels.items()}}
    return entry_form(
        _as_new(section, context),
        KINDS[section].noun.capitalize(),
        with_cards(controls_of(entry, choices), cards),
        tally=tally,
        stat_lines=lines,
        can_print=section == "armies",
    )


def _card(catalogue: ArmyCatalogue, field: str, key: str) -> ChoiceCard:
    if field == "weapons":
        return ChoiceCard(stat_lines=(StatLine(weapons=(catalogue.weapons[key].summary,)),))
    is_own = key == key_of(OWN, name_in(key))
    return ChoiceCard(
        stat_lines=stat_lines(catalogue, catalogue.figures_in(key)),
        form="figures" if key in catalogue.designs else "units" if key in catalogue.lineups else None,
        subject=name_in(key) if is_own else key,
        is_ready_made=not is_own,
    )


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
    library = Library.model_validate(context.library).replacing(section, _as_new(section, context).subject, entry)
    return FormResult(library=library.model_dump(mode="json"))


def _revised(section: LibrarySection, context: FormContext, values: Values) -> Form:
    """Build the form with these values. The name may still be empty."""
    entry, saved = _entry(section, context, {**values, "name": "unnamed"}), _saved_entry(section, context)
    name = str(values.get("name", saved.name if saved else ""))
    return _form(section, context, entry.model_copy(update={"name": name}))


def _summary(catalogue: ArmyCatalogue, entry: NamedEntry) -> tuple[str, ...]:
    if isinstance(entry, Army):
        return totals(catalogue, entry), *remarks(catalogue, entry)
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
