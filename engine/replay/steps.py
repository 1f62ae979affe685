"""A battle as the steps that a viewer goes through, built from its facts alone."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from engine.play.facts import Fact, Move, Note, Remove, Rolled, Strike
from engine.play.log import Badges, Replay, Standing
from engine.play.state import State
from engine.replay.segments import Segment, is_told, segments_of
from engine.table.pieces import Figure, Table
from engine.table.records import Point

INITIAL_STANDING = Standing(round=0, phase="Setting up", notes=(), is_setting_up=True, result=None)


@dataclass(frozen=True)
class Shot:
    """All of one figure's shots, or blows, at another in a step, from where they stood at the first."""

    by: str
    at: str
    start: Point
    end: Point
    shots: int
    hits: int | None
    """The number of hits, or None if the players resolved the attack themselves."""


@dataclass(frozen=True)
class Casualty:
    figure: Figure
    by: str | None


@dataclass
class ReplayStep:
    """One activation or other event: what happened, and the battle as it was afterwards."""

    moment: int
    actor: str | None
    state: State
    standing: Standing
    badges: Badges
    lines: list[str] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    shots: dict[tuple[str, str, bool], Shot] = field(default_factory=dict)
    dice: list[Rolled] = field(default_factory=list)
    casualties: list[Casualty] = field(default_factory=list)

    @property
    def table(self) -> Table:
        return self.state.table

    @property
    def figures(self) -> dict[str, Figure]:
        """Every figure so far, including those that have left the table."""
        return {figure.id: figure for figure in (*self.state.removed, *self.table.figures)}

    @property
    def caption(self) -> str:
        return " ".join(self.lines)

    @property
    def heading(self) -> str:
        number, phase = self.standing.round, self.standing.phase
        return f"Round {number} · {phase}" if number else "The table is set"


def steps_of(replay: Replay) -> list[ReplayStep]:
    """Build a replay's steps. There is always a first, which is the table as it was set up."""
    steps: list[ReplayStep] = []
    last = ReplayStep(0, None, State(replay.start), INITIAL_STANDING, {})
    for segment in segments_of(replay.log):
        steps.append(last := _build_step(replay, segment, last, is_setting_up=not steps))
    return steps


def rounds_of(steps: Sequence[ReplayStep]) -> Iterator[list[ReplayStep]]:
    """Group the steps by round. The setting-up comes first."""
    return (list(in_round) for _, in_round in groupby(steps, key=lambda step: step.standing.round))


def step_at(steps: Sequence[ReplayStep], moment: int) -> int:
    """Return the index of the last step that was over by that moment."""
    return max(0, bisect_right(steps, moment, key=lambda step: step.moment) - 1)


def _build_step(replay: Replay, segment: Segment, last: ReplayStep, *, is_setting_up: bool) -> ReplayStep:
    step = ReplayStep(segment.end, segment.actor, last.state, last.standing, last.badges)
    for entry in replay.log[segment.start : segment.end]:
        for fact in entry.facts:
            if isinstance(fact, Note) or not is_setting_up:
                _tell(step, fact)
            step.state = step.state.after([fact])
        step.standing, step.badges = entry.standing or step.standing, step.badges | entry.badges
    if plan := segment.plan:
        step.lines = step.lines or [plan.text]
        step.reasons[:0] = plan.reasons
    step.reasons = list(dict.fromkeys(step.reasons))
    return step


def _tell(step: ReplayStep, fact: Fact) -> None:
    """Add a fact to the step's story. This is called just before the fact is applied."""
    if fact.text and is_told(fact):
        step.lines.append(fact.text)
    match fact:
        case Move() if is_told(fact):
            step.moves.append(fact)
        case Rolled():
            step.dice.append(fact)
        case Remove(is_a_casualty=True):
            step.casualties.append(Casualty(step.table.figure(fact.figure), fact.by))
        case Note(is_a_plan=False):
            step.reasons += fact.reasons
            for strike in fact.strikes:
                _add_strike(step, strike)


def _add_strike(step: ReplayStep, strike: Strike) -> None:
    places = {name: figure.at for name, figure in step.figures.items()}
    if strike.by in places and strike.at in places:
        key = strike.by, strike.at, strike.shots > 0
        so_far = step.shots.get(key) or Shot(strike.by, strike.at, places[strike.by], places[strike.at], 0, None)
        hits = so_far.hits if strike.hits is None else (so_far.hits or 0) + strike.hits
        step.shots[key] = replace(so_far, shots=so_far.shots + strike.shots, hits=hits)
