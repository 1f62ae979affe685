"""What a player can fill in. The tablet draws any form from these few kinds of control."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, Field, JsonValue

from engine.play.conversion import ConvertedCharacter
from engine.play.facts import Fact
from engine.play.marks import Frozen
from engine.play.state import State
from engine.table.pieces import Figure, Miniature

Values = Mapping[str, Any]
UNDER = " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "
"""In a choice, it follows the heading that the choice is listed under."""


class Control(Frozen):
    """A switch for a bool, a counter for a number, a line for text. With choices: one, or for a list several."""

    field: str
    label: str
    value: JsonValue
    choices: tuple[str, ...] = ()
    step: float = 1
    help: str = ""
    group: str = ""
    repeats: bool = False
    """A list may hold several of one choice."""
    redraws: bool = False
    """The other controls depend on it."""
    is_long: bool = False
    """Text of several lines."""
    is_always_sent: bool = False
    """Its default can change while the form is open, so it is sent even if it is left alone."""


class Form(Frozen):
    title: str
    button: str
    controls: tuple[Control, ...]
    can_delete: bool = False
    tally: tuple[str, ...] = ()
    """What its values come to. The tablet asks again as they change."""
    can_print: bool = False


class Section(Frozen):
    title: str
    lines: tuple[str, ...] = ()
    columns: dict[str, float]
    """Each heading, with its share of the width."""
    rows: tuple[tuple[str, ...], ...]


class Printout(Frozen):
    title: str
    lines: tuple[str, ...]
    sections: tuple[Section, ...]


class Link(Frozen):
    """Where a form is opened from."""

    form: str
    label: str
    group: str
    subject: str | None = None


@dataclass(frozen=True)
class FormContext:
    """What a form is about."""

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
    """What comes of a form."""

    facts: tuple[Fact, ...] = ()
    interrupts: bool = False
    library: dict[str, Any] | None = None


class FormHandler(NamedTuple):
    form: Callable[[FormContext], Form]
    file: Callable[[FormContext, Values], FormResult]
    """It may raise a pydantic ValidationError."""
    delete: Callable[[FormContext], FormResult] | None = None
    revise: Callable[[FormContext, Values], Form] | None = None
    """The form as it is with these values, while they are being typed."""
    printout: Callable[[FormContext, Values], Printout] | None = None
    is_secret: bool = False
    """Once there is a Game Master, only their tablet has it."""


def form_field(default: Any, label: str, help: str = "", **details: Any) -> Any:
    """A model's field, with how a form asks for it. The details are a control's, or else pydantic's limits."""
    names = "group", "step", "repeats", "redraws", "is_long", "is_always_sent"
    control: dict[str, Any] = {name: details.pop(name) for name in names if name in details}
    return Field(default, title=label, description=help, json_schema_extra=control, **details)


def controls_of(model: BaseModel, choices: Mapping[str, Collection[str]] | None = None) -> tuple[Control, ...]:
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


def _literals(annotation: object) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return _literals(get_args(annotation)[0]) if get_origin(annotation) in (tuple, Annotated) else ()
