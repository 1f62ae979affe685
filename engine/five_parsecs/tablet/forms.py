"""The forms: options, a quick battle, figures, objectives and the player's own entries."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

from engine.five_parsecs.battlefield import options_of
from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.muster.arrivals import newcomer
from engine.five_parsecs.muster.oppositions import OPPOSITIONS, Opposition
from engine.five_parsecs.muster.setting_up import Muster
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress, advance
from engine.five_parsecs.tablet.library import Character, Library, Shelf
from engine.play.catalogue import Catalogue, Listed
from engine.play.facts import Add, Set
from engine.play.forms import Desk, Filing, Form, Link, Paperwork, Values, asked, controls_of
from engine.play.marks import Frozen
from engine.play.objectives import OBJECTIVE
from engine.table.pieces import MOST_FIGURES, Side
from engine.table.records import InputError, suggestion

ROLLED = "rolled for"
NEW_CHARACTER = "a new character"
SHELVES: dict[Shelf, tuple[str, type[Listed]]] = {
    "weapons": ("weapon", Weapon),
    "profiles": ("profile", Character),
    "oppositions": ("enemy", Opposition),
}


def links(desk: Desk) -> Iterator[Link]:
    table, library = desk.state.table, _library(desk)
    yield Link(form="options", label="Options", group="This battle")
    if Progress.of(desk.state).round == 0:
        yield Link(form="quick-battle", label="Quick battle", group="This battle")
    yield Link(form="add-figure", label="Add a figure", group="This battle")
    yield Link(form="objective", label="Add an objective", group="Objectives")
    for objective in table.objectives:
        yield Link(form="objective", label=objective.label, subject=objective.id, group="Objectives")
    for shelf, (word, _) in SHELVES.items():
        group = f"Your own {'enemies' if word == 'enemy' else shelf}"
        yield Link(form=shelf, label=f"New {word}", group=group)
        yield from (Link(form=shelf, label=name, subject=name, group=group) for name in getattr(library, shelf))


def _library(desk: Desk) -> Library:
    return Library.model_validate(desk.library)


def _options_form(desk: Desk) -> Form:
    return Form(title="Options", button="Save", controls=controls_of(options_of(desk.state.table)))


def _file_options(desk: Desk, values: Values) -> Filing:
    old = options_of(desk.state.table)
    new = Options.model_validate(old.model_dump() | dict(values))
    fact = Set(table=True, values={"options": new.model_dump(exclude_defaults=True)}, text="The options have changed.")
    return Filing(facts=(fact,) * (new != old), interrupts=(new.referee, new.opponent) != (old.referee, old.opponent))


class QuickBattle(Frozen):
    crew: Literal["the figures on the table", "five, rolled for", "six, rolled for", "the profiles picked below"] = (
        asked("five, rolled for", "Your crew")
    )
    profiles: tuple[str, ...] = asked((), "Profiles", max_length=20)
    odd_balls: int = asked(0, "Odd-ball characters in a rolled crew", ge=0, le=2)
    opposition: str = asked(ROLLED, "The enemy")
    enemies: int = asked(0, "How many", "0 to roll for it.", ge=0, le=30)


def _quick_battle_form(desk: Desk) -> Form:
    library, has_a_crew = _library(desk), any(figure.side == "player" for figure in desk.state.table.figures)
    usual = QuickBattle(crew="the figures on the table") if has_a_crew else QuickBattle()
    choices = {"profiles": library.profiles, "opposition": (ROLLED, *library.oppositions, *sorted(OPPOSITIONS.names))}
    controls = (each for each in controls_of(usual, choices) if each.field != "profiles" or library.profiles)
    return Form(title="Quick battle", button="Deploy", controls=tuple(controls))


def _file_quick_battle(desk: Desk, values: Values) -> Filing:
    wanted, library = QuickBattle.model_validate(values), _library(desk)
    if Progress.of(desk.state).round:
        raise InputError("this battle has begun; start a new one first")
    picked = tuple(library.sheet(Catalogue("profile", library.profiles.values())[name]) for name in wanted.profiles)
    crews = {"five, rolled for": 5, "six, rolled for": 6, "the profiles picked below": picked}
    if wanted.crew == "the profiles picked below" and not picked:
        raise InputError("pick at least one profile; you can make them under “Your own profiles” in the menu")
    oppositions = Catalogue("opposition", [*OPPOSITIONS, *library.oppositions.values()])
    muster = Muster.model_validate(
        {
            "crew": crews.get(wanted.crew),
            "odd_balls": wanted.odd_balls,
            "opposition": None if wanted.opposition == ROLLED else oppositions[wanted.opposition],
            "enemies": wanted.enemies,
        }
    )
    if muster.opposition:
        carried = {muster.opposition.weapon, muster.opposition.specialist}
        own = {name: weapon.model_dump(mode="json") for name, weapon in library.weapons.items() if name in carried}
        muster = muster.model_copy(update={"own_weapons": own})
    return Filing(facts=(advance(phase="muster", muster=muster.model_dump(mode="json")),), interrupts=True)


class Newcomer(Frozen):
    profile: str = asked(NEW_CHARACTER, "Profile", "You can edit it afterwards.")
    name: str = asked("", "Name", max_length=70)
    side: Side = asked("player", "Side")


def _ready_made(library: Library) -> dict[str, dict[str, Any]]:
    troopers = {
        each.name: each.trooper() | {"name": each.each} for each in (*library.oppositions.values(), *OPPOSITIONS)
    }
    return (
        {NEW_CHARACTER: {"name": "Newcomer"}}
        | {name: sheet | {"weapons": library.in_full(sheet["weapons"])} for name, sheet in troopers.items()}
        | {name: library.sheet(character) for name, character in library.profiles.items()}
    )


def _newcomer_form(desk: Desk) -> Form:
    return Form(
        title="Add a figure", button="Add", controls=controls_of(Newcomer(), {"profile": _ready_made(_library(desk))})
    )


def _file_newcomer(desk: Desk, values: Values) -> Filing:
    wanted, sheets = Newcomer.model_validate(values), _ready_made(_library(desk))
    if wanted.profile not in sheets:
        raise InputError(f"there is no profile {wanted.profile[:80]!r}; {suggestion(wanted.profile[:80], sheets)}")
    if len(desk.state.table.figures) >= MOST_FIGURES:
        raise InputError(f"a table holds at most {MOST_FIGURES} figures")
    sheet = sheets[wanted.profile]
    figure = newcomer(desk.state, sheet | {"name": wanted.name.strip() or sheet["name"]}, wanted.side)
    return Filing(facts=(Add(figure=figure, text=f"{figure.label} joins the battle."),))


class InPlay(Character):
    side: Side = asked("player", "Side")
    quarrels: tuple[str, ...] = asked((), "Has quarrelled with", "It will fire past them, and near them.")
    keep: bool = asked(False, "Keep it among your own profiles")


def _as_edited(desk: Desk) -> tuple[InPlay, dict[str, Any], dict[str, str]]:
    """The figure as the form has it, the own weapons that it carries, and its friends' ids by name."""
    table = desk.state.table
    figure = table.figure(desk.subject or "")
    profile = Profile.of(figure)
    listed = figure.extras.get("weapons")
    entries = [listed] if isinstance(listed, str) else ["rifle"] if listed is None else listed
    names = [
        entry if isinstance(entry, str) and "+" in entry else weapon.name
        for entry, weapon in zip(entries, profile.weapons, strict=True)
    ]
    friends = {other.label: other.id for other in table.figures if other.side == figure.side and other is not figure}
    fields = profile.model_dump(include=set(Character.model_fields) - {"weapons", "gear", "species"}) | {
        "name": figure.label,
        "side": figure.side,
        "weapons": names,
        "gear": [each.name for each in profile.gear],
        "species": profile.species.name,
        "quarrels": [label for label, other in friends.items() if other in profile.quarrels],
    }
    return InPlay.model_validate(fields), dict(zip(names, entries, strict=True)), friends


def _figure_form(desk: Desk) -> Form:
    sheet, _, friends = _as_edited(desk)
    controls = controls_of(sheet, _library(desk).choices | {"quarrels": friends})
    return Form(
        title=sheet.name,
        button="Save",
        controls=tuple(each for each in controls if each.field != "quarrels" or friends),
    )


def _file_figure(desk: Desk, values: Values) -> Filing:
    (old, carried, friends), library = _as_edited(desk), _library(desk)
    new = InPlay.model_validate(old.model_dump() | dict(values))
    fields = library.sheet(new, carried) | {"quarrels": [friends[name] for name in new.quarrels if name in friends]}
    del fields["keep"]
    Profile.model_validate(fields)
    character = Character.model_validate(new.model_dump(include=set(Character.model_fields)))
    return Filing(
        facts=(
            Set(
                figure=desk.state.table.figure(desk.subject or "").id,
                values=fields,
                text=f"{new.name} has been edited.",
            ),
        ),
        interrupts=new.side != old.side,
        library=library.replacing("profiles", new.name, character).model_dump(mode="json") if new.keep else None,
    )


def _entry_form(shelf: Shelf, desk: Desk) -> Form:
    (word, model), library = SHELVES[shelf], _library(desk)
    entry = getattr(library, shelf).get(desk.subject)
    controls = controls_of(entry or model.model_construct(name=""), library.choices)
    return Form(
        title=entry.name if entry else f"A new {word}", button="Save", controls=controls, can_delete=bool(entry)
    )


def _file_entry(shelf: Shelf, desk: Desk, values: Values | None = None) -> Filing:
    entry = None if values is None else SHELVES[shelf][1].model_validate(values)
    library = _library(desk).replacing(shelf, desk.subject, entry)
    if isinstance(entry, Character):
        Profile.model_validate(library.sheet(entry))
    return Filing(library=library.model_dump(mode="json"))


FORMS: dict[str, Paperwork] = {
    "options": Paperwork(_options_form, _file_options),
    "quick-battle": Paperwork(_quick_battle_form, _file_quick_battle),
    "add-figure": Paperwork(_newcomer_form, _file_newcomer),
    "figure": Paperwork(_figure_form, _file_figure),
    "objective": OBJECTIVE,
    **{shelf: Paperwork(partial(_entry_form, shelf), *[partial(_file_entry, shelf)] * 2) for shelf in SHELVES},
}
