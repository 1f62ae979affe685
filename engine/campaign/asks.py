"""The asks that a campaign's steps put to the player."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from engine.campaign.rules import RESULT
from engine.play.asks import Choose, Option, Procedure, Rank, Roll, unless_edited

T = TypeVar("T")

DICE = re.compile(r"(\d)D(\d+)(\+\d)?")
ENTER_A_RESULT = Option(
    key="result", label="Enter a result", detail="For a battle played without Tablesight", form=RESULT
)


class Fight(Choose):
    """The ask that waits for a battle. The result arrives as an edit, from the table or from a form."""


class SideAction(NamedTuple):
    """An optional action that the player can take while a step waits, without ending the step."""

    subject: str | None
    """The id of the tile or chip that shows its button."""
    label: str
    run: Callable[[], Procedure[None]]
    detail: str = ""
    rank: Rank = "tap"
    chosen: bool | None = None
    barred: str = ""
    """Why it cannot be taken now, if it cannot."""

    @property
    def key(self) -> str:
        return f"{self.subject}: {self.label}" if self.subject else self.label

    @property
    def option(self) -> Option:
        subject, label, _, detail, rank, chosen, barred = self
        return Option(key=self.key, label=label, detail=detail, rank=rank, figure=subject, chosen=chosen, barred=barred)


def ask_with_side_actions(
    key: str, prompt: str, main_options: Iterable[Option], actions: Iterable[SideAction] = (), **fields: Any
) -> Procedure[str | None]:
    """Ask for one of a step's main options, and offer the side actions beside them.

    Return the main option's key. Return None after a side action or an edit, so that the caller asks again.
    """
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
    """Ask the player to pick one of the choices by its label, unless there is only one.

    The first is suggested by default. With `subject_of`, a tap on a choice's tile or chip picks it too.
    """
    labels = list(choices)
    if len(labels) == 1:
        return choices[labels[0]]
    main = suggested or labels[0]
    options = tuple(Option(key=label, label=label, rank="main" if label == main else "plain") for label in labels)
    tapped = {subject_of(each): each for each in choices.values()} if subject_of else {}
    options += tuple(Option(key=subject, label="Pick this one", rank="tap", figure=subject) for subject in tapped)
    return {**choices, **tapped}[(yield from Choose(key=key, prompt=prompt, hint=hint, options=options))]


def confirm(key: str, prompt: str, yes: str, no: str) -> Procedure[bool]:
    """Ask the player to pick one of two labels, and return whether it was the first, which is suggested."""
    return pick(key, prompt, {yes: True, no: False})


def amount_of(value: T, key: str) -> Procedure[T | int]:
    """Roll a value that is written as dice, such as `2D6` or `1D6+1`. Return any other value unchanged."""
    if not (match := isinstance(value, str) and DICE.fullmatch(value)):
        return value
    count, sides, added = (int(part or 0) for part in match.groups())
    return sum((yield from Roll(key=key, prompt=f"Roll {value} for {key}.", count=count, sides=sides))) + added
