"""The questions of a campaign."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from engine.play.asks import Choose, Option, Procedure, Rank, Roll, unless_edited

T = TypeVar("T")

DICE = re.compile(r"(\d)D(\d+)(\+\d)?")


class Fight(Choose):
    """A battle is due. Its result comes as an edit, from the table or from a form."""


class Deed(NamedTuple):
    """Something that can be done in passing, while a step waits."""

    subject: str | None
    """The tile or chip that its button is on."""
    label: str
    run: Callable[[], Procedure[None]]
    detail: str = ""
    rank: Rank = "tap"
    chosen: bool | None = None

    @property
    def key(self) -> str:
        return f"{self.subject}: {self.label}" if self.subject else self.label

    @property
    def option(self) -> Option:
        fields = {"label": self.label, "detail": self.detail, "chosen": self.chosen}
        return Option.model_validate(fields | {"key": self.key, "rank": self.rank, "figure": self.subject})


def junction(
    key: str, prompt: str, main_options: Iterable[Option], actions: Iterable[Deed], **fields: Any
) -> Procedure[str | None]:
    """The way that is taken, or None after a deed or an edit, when the question is to be put afresh."""
    by_key = {action.key: action for action in actions}
    options = (*main_options, *(action.option for action in by_key.values()))
    reply = yield from unless_edited(Choose(key=key, prompt=prompt, options=options, **fields))
    if reply not in by_key:
        return reply
    yield from by_key[reply].run()
    return None


def pick(
    key: str,
    prompt: str,
    choices: Mapping[str, T],
    hint: str = "",
    suggested: str | None = None,
    subject_of: Callable[[T], str] | None = None,
) -> Procedure[T]:
    """By their labels. It does not ask if there is only one. Unless another is suggested, the first is.

    One that has a subject can also be picked by a tap on that.
    """
    labels = list(choices)
    if len(labels) == 1:
        return choices[labels[0]]
    main = suggested or labels[0]
    options = tuple(Option(key=label, label=label, rank="main" if label == main else "plain") for label in labels)
    tapped = {subject_of(each): each for each in choices.values()} if subject_of else {}
    options += tuple(Option(key=subject, label="Pick this one", rank="tap", figure=subject) for subject in tapped)
    return {**choices, **tapped}[(yield from Choose(key=key, prompt=prompt, hint=hint, options=options))]


def amount_of(value: T, key: str) -> Procedure[T | int]:
    """Rolled, if it is written as dice: `2D6` or `1D6+1`."""
    if not (match := isinstance(value, str) and DICE.fullmatch(value)):
        return value
    count, sides, added = (int(part or 0) for part in match.groups())
    return sum((yield from Roll(key=key, prompt=f"Roll {value} for {key}.", count=count, sides=sides))) + added
