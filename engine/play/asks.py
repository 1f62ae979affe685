"""What a procedure can ask for. The tablet, the camera, seeded dice and tests all answer the same asks.

A procedure is a generator: it takes an answer with `answer = yield from SomeAsk(...)`, and states what
happened with `yield some_fact`.
"""

import math
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, Self, TypeAlias, TypeVar, cast

from pydantic import JsonValue, ValidationError

from engine.play.advice import Advice
from engine.play.facts import Fact, Move, MoveKind
from engine.play.looks import Look
from engine.play.marks import Mark
from engine.play.wording import inches
from engine.table.pieces import Figure, Side, Table, Uncertainty
from engine.table.records import Frozen, InputError, Name, Point, Position
from engine.table.resting import resting_place

T = TypeVar("T")
Dice: TypeAlias = tuple[int, ...]
Rank = Literal["main", "plain", "more", "tap"]

ROLL = "roll"
"""The answer that leaves a roll to the product."""
ARRIVED = "arrived"
"""The answer that says of several figures that they are where they were asked to go."""


class Option(Frozen):
    """A button that answers an ask with its key."""

    key: str
    label: str
    detail: str = ""
    rank: Rank = "plain"
    """How it is shown: as the main button, in plain view, folded away under More, or only as something else to tap."""
    figure: str | None = None
    """A tap on this figure picks it too."""
    chosen: bool | None = None
    """Whether it is on, if it is a switch."""
    form: str | None = None
    """It opens this form in place of answering."""
    barred: str = ""
    """Why it cannot be picked now, if it cannot. Its button is then disabled, and shows this in place of its detail."""
    is_secret: bool = False
    """Once there is a Game Master, nobody else is shown it."""


class Placement(Frozen):
    """The answer that a figure has been put down, on the table or on the tablet."""

    figure: Name
    at: Position
    heading: float | None = None
    uncertainty: Uncertainty = 0

    def settled(self, table: Table) -> Self:
        """Move the place out of any wall or base that it slightly overlaps, so that the figure rests against it."""
        return self.model_copy(update={"at": resting_place(table, table.figure(self.figure), self.at[:2], self.at[2])})

    def move(self, path: Iterable[Position], kind: MoveKind, text: str = "", cost: float | None = None) -> Move:
        seen = self.model_dump(exclude={"at"})
        return Move(**seen, path=tuple(path), kind=kind, text=text, cost=cost)

    def adjustment(self, figure: Figure) -> Move:
        """Return the move that records this place as a correction from outside the rules."""
        distance, label = math.dist(figure.position, self.at), figure.label
        text = f"{label}'s place is adjusted by {inches(distance)}." if distance >= 0.05 else f"{label} is turned."
        return self.move((figure.position, self.at), "adjustment", text)


class Tap(Frozen):
    point: Point


@dataclass(frozen=True, kw_only=True)
class Ask(Generic[T]):
    """A question that a procedure waits on, with all that the tablet shows beside it."""

    key: str
    """The question's name, which keeps a logged answer from being given to another question."""
    prompt: str
    hint: str = ""
    figure: str | None = None
    warnings: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    backdrop: Callable[[], Iterable[Mark]] = field(default=tuple, compare=False)
    """Works out the marks that are slow, and that are needed only if somebody is looking."""
    look: Callable[[], Look] | None = field(default=None, compare=False)
    """Shows the shot that is about to be made, from the firer's eye."""
    advice: Callable[[], Advice | None] | None = field(default=None, compare=False)
    """Works out what a small change to the move that is being tried would gain. It is never logged."""
    options: tuple[Option, ...] = ()
    trying: tuple[Fact, ...] = ()
    """Facts that are shown as if they had happened, though they may yet be taken back."""
    ghosts: tuple[Placement, ...] = ()
    """Where figures are meant to go. They may be put somewhere else."""
    yields_to_edits: bool = False
    is_secret: bool = False
    """Once there is a Game Master, nobody else is shown it or can answer it."""

    def __iter__(self) -> Generator["Ask[Any]", Any, T]:
        return cast(T, (yield self))

    def ghost_of(self, figure: str | None) -> Position | None:
        return next((ghost.at for ghost in self.ghosts if ghost.figure == figure), None)

    def refuse_if_barred(self, answer: object) -> None:
        """Refuse a new answer that picks a barred option. A logged answer stands, as it may be older than the bar."""
        if barred := next((option for option in self.options if option.barred and option.key == answer), None):
            raise InputError(f'"{barred.label}" cannot be picked: {barred.barred}')

    def read(self, answer: object) -> object:
        """Convert an answer to the form that the procedure wants, or raise an InputError."""
        keys = [option.key for option in self.options if not (option.form or option.barred)]
        if not any(answer == option.key and not option.form for option in self.options):
            raise InputError(f"the answer must be one of: {', '.join(keys)}" if keys else "that is no answer to this")
        return answer


Procedure: TypeAlias = Generator[Ask[Any] | Fact, Any, T]


class Steps(Generic[T]):
    """Iterates over what a procedure yields. Set `reply` to answer an ask, and read `result` after the last."""

    result: T

    def __init__(self, procedure: Procedure[T]) -> None:
        self._procedure = procedure
        self.reply: Any = None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Ask[Any] | Fact:
        reply, self.reply = self.reply, None
        try:
            return self._procedure.send(reply)
        except StopIteration as finished:
            self.result = finished.value
            raise


def unless_edited(ask: Ask[T]) -> Procedure[T | None]:
    """Ask, but return None as soon as the table is edited, so that the caller can revise the question."""
    return (yield from replace(ask, yields_to_edits=True))


class Choose(Ask[str]):
    """Asks the player to pick an option."""


class Spot(Ask[Tap | str]):
    """Asks the player to tap a point on the table."""

    def read(self, answer: object) -> object:
        return _parsed(Tap, answer, '{"point": [x, y]}') if isinstance(answer, dict) else super().read(answer)


@dataclass(frozen=True, kw_only=True)
class Moving(Ask[T]):
    """An ask that can be answered by moving a figure."""

    movers: tuple[str, ...] = ()
    """Putting one of these figures down is an answer."""

    def read(self, answer: object) -> object:
        if not isinstance(answer, dict):
            return answer if answer == ARRIVED and len(self.ghosts) > 1 else super().read(answer)
        put = _parsed(Placement, answer, '{"figure": id, "at": [x, y, height]}')
        if put.figure not in self.movers:
            raise InputError(f"it is not for {put.figure!r} to move now")
        return put


class Place(Moving[Placement | str]):
    """Asks the player to move a figure, or to pick an option."""


@dataclass(frozen=True, kw_only=True)
class Rolling(Ask[T]):
    """An ask that can be answered with dice."""

    count: int = 1
    sides: int = 6
    side: Side | None = None
    """Whose dice they are. The product always rolls those that are nobody's."""
    roller: str | None = None
    """The figure that they are rolled for, if that is not the ask's own."""
    needs: int | None = None
    label: str = ""
    """The keypad's title, for when the prompt leaves it in doubt which dice are meant."""

    def read(self, answer: object) -> object:
        if not isinstance(answer, list | tuple):
            return super().read(answer)
        if len(answer) != self.count or any(type(die) is not int or not 1 <= die <= self.sides for die in answer):
            raise InputError(f"give {self.count} {'dice, each' if self.count > 1 else 'die,'} from 1 to {self.sides}")
        return tuple(answer)


class Roll(Rolling[Dice]):
    """Asks for dice. A player sees this only if they roll their own."""


@dataclass(frozen=True, kw_only=True)
class Attempt(Rolling[Dice | Placement | str], Moving[Dice | Placement | str]):
    """Asks for the dice that start an action. It always waits for the player, who may yet do something else."""

    outcomes: tuple[Option, ...] = ()
    """Answers that stand in for these dice and all that would follow them."""

    def read(self, answer: object) -> object:
        return answer if any(answer == outcome.key for outcome in self.outcomes) else super().read(answer)


def obvious_answer(ask: Ask[Any]) -> JsonValue:
    """Return the default answer: roll the dice, put the figures on their ghosts, or press the main button."""
    if isinstance(ask, Rolling):
        return ROLL
    if ask.ghosts:
        return ARRIVED if len(ask.ghosts) > 1 else ask.ghosts[0].model_dump(mode="json")
    return next(option.key for option in ask.options if option.rank == "main" and not option.barred)


class Menu(Generic[T]):
    """A list of options, each with the value that it stands for."""

    def __init__(self) -> None:
        self.options: tuple[Option, ...] = ()
        self._meanings: dict[str, T] = {}

    def add(self, meaning: T, key: str, label: str, **fields: Any) -> None:
        self.options += (Option(key=key, label=label, **fields),)
        self._meanings[key] = meaning

    def __contains__(self, key: str) -> bool:
        return key in self._meanings

    def __getitem__(self, key: str) -> T:
        return self._meanings[key]


Model = TypeVar("Model", bound=Frozen)


def _parsed(model: type[Model], answer: object, shape: str) -> Model:
    try:
        return model.model_validate(answer)
    except ValidationError:
        raise InputError(f"the answer must be a place: {shape}") from None
