"""The shapes of the battle's views."""

from typing import Annotated, Any, Self

from pydantic import PlainSerializer

from engine.play.asks import Option, Placement
from engine.play.display_list import DisplayList
from engine.play.drawings import Drawing
from engine.play.forms import Control, Link
from engine.play.log import Standing
from engine.play.mark_drawings import draw_marks
from engine.play.ruleset import Inspection, Overlay, RuleSet
from engine.play.rulings import Ruling
from engine.table.pieces import Table
from engine.table.records import Frozen
from server.battle.chores import Button, Chore
from server.battle.news import NewsItem
from server.battle.pausing import Pause
from server.battle.table_events import TableEvent


class Keypad(Frozen):
    """The dice that are asked for."""

    count: int
    sides: int
    needs: int | None
    label: str
    outcomes: tuple[Option, ...]
    by_hand: bool
    """Whether the player rolls them, so that the keypad is in plain view."""


class BasePrompt(Frozen):
    """The one thing that a battle or a campaign is waiting for."""

    key: str
    text: str
    hint: str
    warnings: tuple[str, ...]
    reasons: tuple[str, ...]
    options: tuple[Option, ...]
    dice: Keypad | None


class Prompt(BasePrompt):
    figure: str | None
    advice: str
    """What a small change to the player's move would gain, if anything."""
    has_a_shot: bool
    """Whether there is a shot to look at, which the page then fetches."""
    wants_a_point: bool
    movers: tuple[str, ...]
    ghosts: tuple[Placement, ...]
    camera_will_notice: bool


class OfferButton(Frozen):
    key: str
    label: str


class FigureStatus(Frozen):
    """What a figure's card can change, and what is known of its miniature."""

    controls: tuple[Annotated[Control, PlainSerializer(lambda each: each.model_dump(exclude_defaults=True))], ...]
    storeys: tuple[Button, ...]
    is_watched: bool


class Spare(Frozen):
    """A miniature on the table that stands for no figure."""

    id: str
    tab: int | None


class RemovedFigure(Frozen):
    id: str
    name: str | None
    miniature: str | None
    unit: str | None
    stowed: bool
    """It is only away for a while, such as aboard a vehicle, and is no casualty."""


class SeatStatus(Frozen):
    is_taken: bool
    secrets: Overlay | None
    """Only the Game Master's view has them."""


class CameraStatus(Frozen):
    label: str
    simulated: bool
    is_live: bool
    frame: int
    """Numbers the picture of the table. It is 0 while there is none."""
    trouble: str | None
    accuracy: str | None


class BattleView(Frozen):
    standing: Standing
    game: str
    other_games: dict[str, str]
    captions: dict[str, str]
    pause: Pause | None
    notice: str | None
    battle: int
    version: str
    """What a command names, so that it is refused if the game has moved on."""
    revision: int
    """Goes up with every view, also when only the camera has news."""
    moment: int
    undo: int | None
    redo: int | None
    table: dict[str, Any]
    """A table file."""
    display_list: DisplayList
    drawings: tuple[Drawing, ...]
    """The marks of the secrets, the prompt and the chores."""
    loose_miniatures: tuple[Drawing, ...]
    events: tuple[TableEvent, ...]
    news: tuple[NewsItem, ...]
    prompt: Prompt
    chores: tuple[Chore, ...]
    offers: tuple[OfferButton, ...]
    figures: dict[str, FigureStatus]
    tabs: dict[str, int]
    portraits: dict[str, str]
    """The digest of each figure's portrait, if it has one."""
    spares: tuple[Spare, ...]
    removed: tuple[RemovedFigure, ...]
    links: tuple[Link, ...]
    seat: SeatStatus | None
    camera: CameraStatus | None

    def as_json(self) -> dict[str, Any]:
        """Dump the view, without copying its two largest parts."""
        shared = {"table": self.table, "display_list": self.display_list.as_json()}
        return self.model_dump(exclude=set(shared)) | shared


class FigureInspection(Inspection):
    figure: str
    drawings: tuple[Drawing, ...]

    @classmethod
    def of(cls, rules: RuleSet, table: Table, figure_id: str, weapon: str | None) -> Self:
        figure = table.figure(figure_id)
        inspection = rules.inspect(table, figure.id, weapon)
        return cls(**dict(inspection), figure=figure.id, drawings=draw_marks(inspection.marks, table))


class DrawnOverlay(Overlay):
    drawings: tuple[Drawing, ...]

    @classmethod
    def of(cls, overlay: Overlay, table: Table) -> Self:
        return cls(**dict(overlay), drawings=draw_marks(overlay.marks, table))


class Backdrop(Frozen):
    """The prompt's marks that are slow to work out."""

    drawings: tuple[Drawing, ...]


class LookView(Frozen):
    """What one firer sees of its target."""

    firers: tuple[str, ...]
    """All who could fire, each of whom has a view. The verdict rests on the first."""
    target: str
    verdict: Ruling
    is_ruled: bool
    is_barred: bool
    """Whether the rules refuse the shot whatever is seen."""
    is_a_close_call: bool
    seen: str
    """How much is seen, in words."""
    shares: tuple[str, ...]
    """The same in percentages."""
    reasons: tuple[str, ...]
    small_picture: str
    large_picture: str
