"""All that the application knows about a game."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from pydantic import BaseModel, Field, InstanceOf, JsonValue, computed_field

from engine.play.asks import Ask, Procedure, obvious_answer
from engine.play.facts import Fact, Remove, Set
from engine.play.forms import Control, Form, FormContext, FormHandler, FormResult, Link, Values, controls_of
from engine.play.game import Now
from engine.play.log import Badges, Entry, Standing
from engine.play.looks import Look
from engine.play.marks import Mark
from engine.play.model_cache import read, read_cached
from engine.play.piece_fields import PieceFields
from engine.play.settings import Settings
from engine.play.state import State
from engine.table.pieces import Figure, Miniature, Table, Unit
from engine.table.records import Frozen, InputError, Point, Position
from engine.table.sight.eye_view import EyeView


class Measurement(Frozen):
    """The range, sight and odds from one figure to another."""

    range: float
    in_range: bool
    sight: bool
    cover: bool
    to_hit: int | None
    hit_chance: float | None
    casualty_chance: float | None
    close_call: bool
    weapon: str | None
    summary: str
    reasons: tuple[str, ...]
    eye_view: InstanceOf[EyeView] = Field(exclude=True)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def hidden(self) -> float:
        """The share of the target that is out of sight."""
        return round(self.eye_view.hidden, 2)


class OrderedMove(Frozen):
    figure: str
    path: tuple[Point, ...]
    heights: tuple[float, ...]
    """What the figure stands on at each point of the path."""
    cost: float
    heading: float


class Order(Frozen):
    """What the solo AI has decided that a figure or unit does, and why."""

    actor: str
    action: str
    target: str | None
    weapon: str | None
    moves: tuple[OrderedMove, ...]
    summary: str
    directions: str
    """The order as it is read aloud to someone who is looking at the table."""
    reasons: tuple[str, ...]


class Inspection(Frozen):
    """What a tap on a figure shows."""

    profile: dict[str, str]
    weapons: dict[str, str]
    weapon: str | None
    notes: tuple[str, ...]
    marks: tuple[Mark, ...]


class Overlay(Frozen):
    """Marks and text that are shown over the table and change nothing."""

    title: str
    lines: tuple[str, ...]
    marks: tuple[Mark, ...]


class Offer(Frozen):
    """An edit that the rules allow at any time."""

    key: str
    label: str
    facts: tuple[Fact, ...]


class RuleSet(ABC):
    """The base class of a game.

    A game needs only its names, its `profile` and the three abstract methods. See docs/new-game.md.
    """

    name: str
    title: str
    profile: type[BaseModel]
    """What a figure has in this game, beyond the fields of the table file itself."""
    other_fields: Collection[str] = ()
    """The extra fields that it reads of units and terrain."""
    options: type[BaseModel] = Settings
    """What a table's `options` may hold."""
    chemical_fields: type[PieceFields] | None = None
    """The fields of a terrain piece that is drawn as gas or a spill. It is data, since a replay calls no rules."""
    has_secrets = False
    """Whether it has a Game Master's seat. If so, it overrides `secrets` and the three methods that follow it."""

    @abstractmethod
    def next_step(self, now: Now) -> Procedure[None]:
        """Play the next step of the battle. Between steps, all that matters must be in the state."""

    @abstractmethod
    def standing(self, state: State) -> Standing: ...

    @abstractmethod
    def measure(self, table: Table, source: str, target: str, weapon: str | None) -> Measurement: ...

    @cached_property
    def fields(self) -> Collection[str]:
        return frozenset({*self.profile.model_fields, *self.other_fields})

    @cached_property
    def forms(self) -> Mapping[str, FormHandler]:
        """The game's forms, by name. A figure's card opens the one named `figure`."""

        def form(context: FormContext) -> Form:
            figure = context.state.table.figure(str(context.subject))
            return Form(title=figure.label, button="Save", controls=tuple(self.sheet(figure, context.library)))

        def submit(context: FormContext, values: Values) -> FormResult:
            figure = context.state.table.figure(str(context.subject))
            fields = self.filled_in(figure, context.library, values)
            return FormResult(facts=(Set(figure=figure.id, values=fields, text=f"{figure.label} is changed."),))

        return {"figure": FormHandler(form, submit)}

    def check(self, figure: Miniature) -> None:
        """Raise a pydantic ValidationError if the figure cannot play this game."""
        read_cached(self.profile, figure.extras)

    def hull(self, figure: Miniature, unit: Unit | None) -> dict[str, Any]:
        """Return the usual `base_mm` and `height` of a figure that is a vehicle, and otherwise nothing."""
        return {}

    def badges(self, table: Table) -> Badges:
        return {}

    def offers(self, state: State) -> Iterable[Offer]:
        return ()

    def as_casualty(self, state: State, victim: Figure) -> Iterable[Fact]:
        """Return the facts that follow when the player takes a figure off as a loss."""
        return [Remove(figure=victim.id, is_a_casualty=True, text=f"{victim.label} is a casualty.")]

    def left_as_terrain(self, table: Table) -> Collection[str]:
        """Return the ids of the casualties whose miniatures stay on the table as terrain."""
        return ()

    def restored(self, figure: Figure) -> Figure:
        """Return a figure that was taken off as it is when it comes back."""
        return figure

    def may_lie_down(self, figure: Figure) -> bool:
        """Tell whether a figure's miniature may have been laid on its side, which hides its tags."""
        return False

    def are_alike(self, one: Figure, other: Figure) -> bool:
        """Tell whether two figures' miniatures can change places, on a ghost or as a casualty."""
        return False

    def controls(self, figure: Figure) -> Iterable[Control]:
        return ()

    def sheet(self, figure: Miniature, library: Values) -> Iterable[Control]:
        """Return the controls for a figure's entry in a roster, with its name first."""
        name = Control(field="name", label="Name", value=figure.label)
        return name, *controls_of(read_cached(self.profile, figure.extras))

    def filled_in(self, figure: Miniature, library: Values, values: Values) -> dict[str, Any]:
        """Return the fields that a figure has with these changes to its sheet.

        It may raise a pydantic ValidationError.
        """
        profile = read(self.profile, figure.extras | dict(values))
        return {"name": values.get("name", figure.label)} | profile.model_dump(mode="json")

    def links(self, context: FormContext) -> Iterable[Link]:
        return ()

    def inspect(self, table: Table, figure: str, weapon: str | None) -> Inspection:
        scores = {each.label: str(each.value) for each in self.sheet(table.figure(figure), {}) if each.field != "name"}
        return Inspection(profile=scores, weapons={}, weapon=None, notes=(), marks=())

    def look(self, table: Table, figure: str, target: str) -> Look:
        """Show one of the lines of fire that `inspect` draws, from the figure's eye."""
        raise self._lacks("picture of a shot")

    def order(self, table: Table, actor: str | None) -> Procedure[Order]:
        """Work out what the solo AI would do next. It asks for nothing but dice, and changes nothing."""
        raise self._lacks("orders to show")

    def preview(self, table: Table) -> Overlay:
        """Show what every enemy would do now."""
        raise self._lacks("preview")

    def threats(self, table: Table) -> Overlay:
        raise self._lacks("map of threats")

    def what_if(self, table: Table, figure: str, place: Position) -> Overlay:
        raise self._lacks("way to try a place")

    def secrets(self, state: State) -> Overlay:
        """Show what only a Game Master may see."""
        raise self._lacks("secrets")

    def public_state(self, state: State) -> State:
        """Return the state without its secrets."""
        return state

    def public_entry(self, entry: Entry, before: State, after: State) -> Entry:
        """Return a log entry without its secrets. Such entries still make a battle that replays."""
        return entry

    def is_a_secret_step(self, state: State) -> bool:
        """Tell whether the step that begins from this state is the Game Master's, which no player may undo."""
        return False

    def opening(self, table: Table, scenario: str | None) -> Iterable[Fact]:
        """Return the edit that sets up a simulated battle."""
        return ()

    def stand_in(self, state: State, ask: Ask[Any]) -> JsonValue:
        """Answer an ask as a passable player would, for a simulated battle."""
        return obvious_answer(ask)

    def audit(self, start: Table, log: Sequence[Entry]) -> Iterable[str]:
        """Describe each breach of the rules in a battle that nobody overruled."""
        return ()

    def _lacks(self, what: str) -> InputError:
        return InputError(f"{self.title} has no {what}")
