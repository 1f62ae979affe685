"""The battle's own values, which the state holds beside those of the figures and units."""

from typing import Literal

from engine.play.facts import Set
from engine.play.forms import HEADING_SEPARATOR
from engine.play.kept_dice import KeepsDice
from engine.squads.ending import Outcome
from engine.table.pieces import Miniature, Objective, Side
from engine.table.records import Frozen, InputError, Point, Record
from engine.table.terrain import Terrain
from engine.tactics.armies.designs import Enlisted
from engine.tactics.scenarios.scenario import Mission, Scenario, unfit_for_a_skirmish

Stage = Literal["setup", "muster", "deploy", "opening", "phases", "closing", "reckoning"]
Reinforcements = Literal["limited", "strong", "unrestricted"]

Advantage = Literal["Battle Support", "Battle Finesse", "Battle Luck", "Battle Initiative"]
Force = str | tuple[Enlisted, ...]
STORY_POINTS = 3
MAX_MUSTERED = 300


class Goal(Frozen):
    """An objective of one side's own, worth a victory point."""

    id: str
    kind: str
    side: Side
    round: int
    """The round in which it was set."""
    words: str = ""
    status: Literal["open", "done", "failed"] = "open"
    place: str | None = None
    """The id of the terrain piece that it is about."""
    figure: str | None = None
    """The id of the figure that must do it."""
    target: str | None = None
    count: int = 0
    is_a_follow_on: bool = False

    @property
    def label(self) -> str:
        return self.kind.rpartition(HEADING_SEPARATOR)[2]


class Asset(Frozen):
    """A Support option that a side can call."""

    side: Side
    name: str
    needs: int
    refused_in: int = 0


class Request(Frozen):
    """A call for Support."""

    side: Side
    name: str
    choice: str = ""
    point: Point | None = None


class Tracker(Frozen):
    total: int
    difficulty: int


class PendingCall(Record):
    """A filled-in form from the menu. Its other fields are those of the `Call` that it names, which checks them."""

    call: str


class Muster(Frozen):
    """The forces and scenario for a battle. Each force is either its units or the way to find them."""

    yours: Force
    theirs: Force
    enemy_species: str = "Human"
    scenario: Scenario = Scenario()
    miniatures: tuple[Miniature, ...] = ()
    support: tuple[Asset, ...] = ()
    """The Support that the player has besides the scenario's."""

    def check_limits(self) -> None:
        forces = [each for each in (self.yours, self.theirs) if not isinstance(each, str)]
        for force in forces:
            if self.scenario.kind == "Skirmish" and (reason := unfit_for_a_skirmish(force)):
                raise InputError(reason)
        if sum(len(part.design.figures()) for force in forces for unit in force for part in unit.parts) > MAX_MUSTERED:
            raise InputError(f"the two forces can have up to {MAX_MUSTERED} figures between them")

    @property
    def begun(self) -> Set:
        self.check_limits()
        muster = self.model_dump(mode="json", exclude_defaults=True)
        return Progress.set(stage="muster", muster=muster, has_call_signs=True)


class Progress(Outcome, KeepsDice):
    round: int = 0
    stage: Stage = "setup"
    has_call_signs: bool = False
    """Whether new units get call signs. A battle that was saved without them must play on as it was logged."""
    muster: Muster | None = None
    """The forces that were asked for."""
    groups: tuple[tuple[str, ...], ...] = ()
    """The units that are still to deploy."""
    species: str = "Human"
    """The species of the enemy's reinforcements."""
    reinforcements: Reinforcements | None = None
    scenario: Scenario = Scenario()
    campaign: str = ""
    """The battle's title in its campaign, if it has one."""
    mission: Mission | None = None
    goals: tuple[Goal, ...] = ()
    spare_moves: dict[Side, int] = {}
    """The moves that a side has earned by finishing a Skirmish's deployment first."""
    clock: int = 0
    wind: int | None = None
    searches: int = 0
    carried_off: dict[str, Side] = {}
    """The side that took each item off the table, by the item's id."""
    support: tuple[Asset, ...] = ()
    requests: tuple[Request, ...] = ()
    """The calls for Support that will arrive at the end of the phase."""
    has_called: bool = False
    interdicted: tuple[Side, ...] = ()
    hideouts: dict[str, str] = {}
    """The terrain piece of each concealed unit."""
    hidden_mines: tuple[Terrain, ...] = ()
    hidden_items: tuple[Objective, ...] = ()
    trackers: dict[str, Tracker] = {}
    alarms: tuple[tuple[int, str], ...] = ()
    """The events that are to come, each with its minute on the Clock."""
    advantages: dict[Advantage, int] = {}
    is_trying_luck: bool = False

    first: Side = "player"
    side: Side = "player"
    """The side whose phase it is."""
    has_a_free_pick: bool = True
    dice: tuple[int, ...] | None = None
    """The phase's dice that are still to assign, or None until they are rolled."""
    activations: int = 0
    has_handed_over: bool = False
    just_delayed: str | None = None
    active: tuple[str, ...] = ()
    """The unit that is acting, and those that go with it."""
    is_committed: bool = False
    """The active unit has moved, so another can no longer be chosen."""
    is_a_bonus: bool = False
    has_been_heroic: bool = False

    story_points: int = STORY_POINTS
    stops_at_dice: bool = False
    pending: PendingCall | None = None
    """What the player has called for from the menu."""

    victory_points: int = 0

    def support_of(self, side: Side) -> list[Asset]:
        return [each for each in self.support if each.side == side]

    def change_support(self, asset: Asset, text: str, **changes: int) -> Set:
        assets = [each.model_copy(update=changes) if each == asset else each for each in self.support]
        return self.set(text, support=assets)

    def spend(self, advantage: Advantage) -> Set:
        left = self.advantages[advantage] - 1
        return self.set(f"{advantage} is used, leaving {left}.", advantages=self.advantages | {advantage: left})
