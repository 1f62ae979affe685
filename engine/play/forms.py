"""What a player can fill in. The tablet draws any form from these few kinds of control."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, Field, JsonValue

from engine.play.conversion import ConvertedCharacter
from engine.play.facts import Fact
from engine.play.state import State
from engine.table.pieces import Figure, Miniature
from engine.table.records import Frozen

Values = Mapping[str, Any]
HEADING_SEPARATOR = " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "
"""The separator between a heading and a choice that is listed under it."""


class StatLine(Frozen):
    """The profile of one kind of figure, or what a weapon does."""

    name: str = ""
    scores: dict[str, str] = {}
    weapons: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()


class ChoiceCard(Frozen):
    """What a choice is, so that it can be judged before it is picked."""

    stat_lines: tuple[StatLine, ...]
    form: str | None = None
    """The form that changes it. What that saves takes its place in the list, under its name."""
    subject: str | None = None
    is_ready_made: bool = False
    """The form saves a copy, which takes the place of only one."""


class Control(Frozen):
    """One input of a form.

    A bool is shown as a switch, a number as a counter, and text as a line. With `choices`, the player picks one, or
    several if the value is a list.
    """

    field: str
    label: str
    value: JsonValue
    choices: tuple[str, ...] = ()
    cards: dict[str, ChoiceCard] = {}
    """For the choices that have one."""
    step: float = 1
    help: str = ""
    group: str = ""
    repeats: bool = False
    """A list may hold several of one choice."""
    redraws: bool = False
    """The other controls depend on it."""
    is_long: bool = False
    """The text may have several lines."""
    is_rare: bool = False
    """Few players need it, so it is folded away at the end of its group."""
    is_always_sent: bool = False
    """Its default can change while the form is open, so it is sent even if it is left alone."""


class Form(Frozen):
    title: str
    button: str
    controls: tuple[Control, ...]
    can_delete: bool = False
    tally: tuple[str, ...] = ()
    """Lines that sum up its values, such as a points total. The tablet asks for them again as the values change."""
    stat_lines: tuple[StatLine, ...] = ()
    """The profiles that its values come to. They are asked for again with the tally."""
    can_print: bool = False


class Section(Frozen):
    """One table of a printout."""

    title: str
    lines: tuple[str, ...] = ()
    columns: dict[str, float]
    """Each heading, with its share of the width."""
    rows: tuple[tuple[str, ...], ...]
    subject: str | None = None
    """The id of the campaign's character or unit that it describes."""


class Printout(Frozen):
    title: str
    lines: tuple[str, ...]
    sections: tuple[Section, ...]


class Link(Frozen):
    """A menu entry that opens a form."""

    form: str
    label: str
    group: str
    subject: str | None = None


@dataclass(frozen=True)
class FormContext:
    """All that a form's handler may read."""

    state: State
    library: dict[str, Any]
    """The player's own entries, which outlast any battle."""
    subject: str | None = None
    """The figure or entry being edited."""
    veterans: tuple[Figure, ...] = ()
    """The player's figures as they ended the last battle."""
    crew: tuple[Miniature, ...] = ()
    """The player's side of the collection."""
    visitors: Callable[[], Iterable[ConvertedCharacter]] = tuple
    """The characters of other games' campaigns, which are slow to look up."""


class FormResult(Frozen):
    """The changes that follow from submitting a form."""

    facts: tuple[Fact, ...] = ()
    interrupts: bool = False
    library: dict[str, Any] | None = None


class FormHandler(NamedTuple):
    """The functions that build a form and act on it."""

    form: Callable[[FormContext], Form]
    submit: Callable[[FormContext, Values], FormResult]
    """Acts on the submitted values. It may raise a pydantic ValidationError."""
    delete: Callable[[FormContext], FormResult] | None = None
    revise: Callable[[FormContext, Values], Form] | None = None
    """Builds the form again with these values, while they are being typed."""
    printout: Callable[[FormContext, Values], Printout] | None = None
    is_secret: bool = False
    """Once there is a Game Master, only their tablet has it."""


def form_field(default: Any, label: str, help: str = "", **details: Any) -> Any:
    """Declare a model's field, with how a form asks for it.

    The details are a control's fields, or else pydantic's limits.
    """
    names = "group", "step", "repeats", "redraws", "is_long", "is_rare", "is_always_sent"
    control: dict[str, Any] = {name: details.pop(name) for name in names if name in details}
    return Field(default, title=label, description=help, json_schema_extra=control, **details)


def controls_of(model: BaseModel, choices: Mapping[str, Collection[str]] | None = None) -> tuple[Control, ...]:
    """Build a control for each of a model's fields that was declared with `form_field`."""
    values = model.model_dump(mode="json")
    return tuple(
        Control.model_validate(
            {
                "field": name,
                "label": field.title,
                "value": values[name],
                "choices": tuple((choices or {}).get(name, _literals(field.annotation))),
                "help": field.description,
                **field.json_schema_extra,
            }
        )
        for name, field in type(model).model_fields.items()
        if isinstance(field.json_schema_extra, dict)
    )


def with_cards(controls: Iterable[Control], cards: Mapping[str, dict[str, ChoiceCard]]) -> tuple[Control, ...]:
    """Give the controls their cards, which are listed by field."""
    return tuple(each.model_copy(update={"cards": cards.get(each.field, {})}) for each in controls)


def _literals(annotation: object) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return _literals(get_args(annotation)[0]) if get_origin(annotation) in (tuple, Annotated) else ()
