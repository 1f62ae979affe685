"""A battle as the steps that a viewer goes through, built from its facts alone."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from engine.play.facts import Fact, Move, Note, Remove, Rolled, Strike
from engine.play.log import Badges, Replay, Standing
from engine.play.state import State
from engine.replay.cutting import Segment, is_told, takes_of
from engine.table.pieces import Figure, Table
from engine.table.records import Point

UNTOLD = Standing(round=0, phase="Setting up", notes=(), is_setting_up=True, result=None)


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
class Beat:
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
    def caption(self) -> str:
        return " ".join(self.lines)

    @property
    def heading(self) -> str:
        number, phase = self.standing.round, self.standing.phase
        return f"Round {number} · {phase}" if number else "The table is set"


def film_of(replay: Replay) -> list[Beat]:
    """Build a replay's steps. There is always a first, which is the table as it was set up."""
    beats: list[Beat] = []
    last = Beat(0, None, State(replay.start), UNTOLD, {})
    for segment in takes_of(replay.log):
        beats.append(last := _beat(replay, segment, last, is_setting_up=not beats))
    return beats


def rounds_of(film: Sequence[Beat]) -> Iterator[list[Beat]]:
    """Group the steps by round. The setting-up comes first."""
    return (list(beats) for _, beats in groupby(film, key=lambda beat: beat.standing.round))


def beat_at(film: Sequence[Beat], moment: int) -> int:
    """Return the index of the last step that was over by that moment."""
    return max(0, bisect_right(film, moment, key=lambda beat: beat.moment) - 1)


def _beat(replay: Replay, segment: Segment, last: Beat, *, is_setting_up: bool) -> Beat:
    beat = Beat(segment.end, segment.actor, last.state, last.standing, last.badges)
    for entry in replay.log[segment.start : segment.end]:
        for fact in entry.facts:
            if isinstance(fact, Note) or not is_setting_up:
                _tell(beat, fact)
            beat.state = beat.state.after([fact])
        beat.standing, beat.badges = entry.standing or beat.standing, beat.badges | entry.badges
    if plan := segment.plan:
        beat.lines = beat.lines or [plan.text]
        beat.reasons[:0] = plan.reasons
    beat.reasons = list(dict.fromkeys(beat.reasons))
    return beat


def _tell(beat: Beat, fact: Fact) -> None:
    """Add a fact to the step's story. This is called just before the fact is applied."""
    if fact.text and is_told(fact):
        beat.lines.append(fact.text)
    match fact:
        case Move() if is_told(fact):
            beat.moves.append(fact)
        case Rolled():
            beat.dice.append(fact)
        case Remove(is_a_casualty=True):
            beat.casualties.append(Casualty(beat.table.figure(fact.figure), fact.by))
        case Note(is_a_plan=False):
            beat.reasons += fact.reasons
            for strike in fact.strikes:
                _add_strike(beat, strike)


def _add_strike(beat: Beat, strike: Strike) -> None:
    places = {figure.id: figure.at for figure in (*beat.state.removed, *beat.table.figures)}
    if strike.by in places and strike.at in places:
        key = strike.by, strike.at, strike.shots > 0
        so_far = beat.shots.get(key) or Shot(strike.by, strike.at, places[strike.by], places[strike.at], 0, None)
        hits = so_far.hits if strike.hits is None else (so_far.hits or 0) + strike.hits
        beat.shots[key] = replace(so_far, shots=so_far.shots + strike.shots, hits=hits)
