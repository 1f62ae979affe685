"""A battle with its name, notes and photos, from the library or from a file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Self

from engine.play.display_list import DisplayList, display_list
from engine.play.figure_drawings import FigureState
from engine.play.log import Replay
from engine.play.ruleset import RuleSet
from engine.replay.steps import ReplayStep, step_at, steps_of
from engine.rulesets import DEFAULT_RULES, RULE_SETS
from server.storage.battle_index import BattleNote
from server.storage.photos import Kind
from server.storage.store import Store

Progress = Callable[[float], None]
"""A callback that is told what share of a long job is done. It may raise, to stop the job."""


@dataclass(frozen=True)
class Photo:
    moment: int
    kind: Kind
    source: Path | bytes
    id: int | None = None

    def read(self) -> bytes | None:
        """Return the JPEG, or None if its file has been deleted."""
        try:
            return self.source if isinstance(self.source, bytes) else self.source.read_bytes()
        except FileNotFoundError:
            return None

    @property
    def size(self) -> int:
        try:
            return len(self.source) if isinstance(self.source, bytes) else self.source.stat().st_size
        except FileNotFoundError:
            return 0


@dataclass(frozen=True)
class Recording:
    replay: Replay
    name: str | None = None
    played: date | None = None
    notes: tuple[BattleNote, ...] = ()
    photos: tuple[Photo, ...] = ()
    """The photos, in the order of their moments."""

    @classmethod
    def stored(cls, store: Store, battle: int) -> Self:
        replay, listing, album = store.battles.get(battle).replay, store.battle_index.listing(battle), store.photos
        head = len(replay.log)
        photos = (
            Photo(min(each.moment, head), each.kind, album.path_of(each.digest), each.id)
            for each in album.of(battle)
            if each.moment <= head or each.kind == "eye-level"
        )
        notes = (replace(note, moment=min(note.moment, head)) for note in store.battle_index.notes(battle))
        return cls(replay, listing.name, listing.played, tuple(notes), tuple(photos))

    @cached_property
    def steps(self) -> list[ReplayStep]:
        return steps_of(self.replay)

    @property
    def title(self) -> str:
        return self.name or self.steps[-1].standing.title or "A battle"

    @property
    def rules(self) -> RuleSet:
        """Its game. An imported battle may be of one that is unknown here, and is then shown like the default game."""
        return RULE_SETS.get(self.replay.rules, DEFAULT_RULES)

    def display_list_after(self, step: ReplayStep) -> DisplayList:
        states = {figure: FigureState(badges) for figure, badges in step.badges.items()}
        return display_list(step.table, states, self.rules.chemical_fields)

    def notes_on(self, index: int) -> list[str]:
        return [note.text for note in self.notes if self.step_for(note.moment) == index]

    def step_for(self, moment: int) -> int:
        """Return the index of the step that a note made at that moment is about.

        That is the last one, unless the player had started on the next.
        """
        last = step_at(self.steps, moment)
        has_moved_on = any(entry.cause == "answer" for entry in self.replay.log[self.steps[last].moment : moment])
        return min(last + 1, len(self.steps) - 1) if has_moved_on else last

    def of_kind(self, kind: Kind) -> Iterator[Photo]:
        return (photo for photo in self.photos if photo.kind == kind)

    def keeping(self, *, table: bool, eye_level: bool) -> Self:
        kept = {"table": table, "eye-level": eye_level}
        return replace(self, photos=tuple(photo for photo in self.photos if kept[photo.kind]))

    def table_photos(self) -> list[Photo | None]:
        """Return for each step the last photo taken by its end, or None if the table has changed since."""
        photos, shown, found = list(self.of_kind("table"))[::-1], None, []
        for step in self.steps:
            if step.moves or step.casualties:
                shown = None
            while photos and photos[-1].moment <= step.moment:
                shown = photos.pop()
            found.append(shown)
        return found
