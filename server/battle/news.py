"""What has just happened, as items that the page draws large or small. They are made from the log's facts alone."""

from collections.abc import Iterable
from typing import Any, Literal

from engine.play.facts import Fact, Note, Remove, Rolled, Set, Strike
from engine.play.log import Entry
from engine.play.state import State
from engine.table.pieces import Side
from engine.table.records import Frozen

MAX_NEWS = 16
TO_HIT = "To hit"
PURPOSES = {
    "fire": TO_HIT,
    "snap fire": TO_HIT,
    "hit": TO_HIT,
    "confirm": TO_HIT,
    "brawl": "Brawl",
    "parry": "Brawl",
    "blows": "Close combat",
    "assault": "Close combat",
    "shrug": "Shrug it off",
    "damage": "Damage",
    "morale": "Morale",
    "reactions": "Reactions",
    "initiative": "Initiative",
    "observation": "Observation",
}
"""What rolls are for, by their keys. Another roll is named by its key if it has a number to reach, or else left out."""


class Throw(Frozen):
    """Dice that were rolled together."""

    purpose: str
    dice: tuple[int, ...]
    sides: int
    needs: int | None
    """A die of this or more succeeds. A roll that is read in any other way, such as low for good, has none."""
    side: Side | None


class NewsItem(Frozen):
    entry: int
    """The entry of the log that finished it, which tells a page whether it is new."""
    kind: Literal["line", "effect", "roll", "miss", "hit", "morale", "casualty"]
    text: str
    """The log's own words."""
    headline: str = ""
    target: str = ""
    """The name of the figure or unit that was attacked."""
    side: Side | None = None
    """Whose attack, test or figure it is."""
    figures: tuple[str, ...] = ()
    """The casualties."""
    throws: tuple[Throw, ...] = ()


def latest_news(latest_first: Iterable[Entry], moment: int, state: State, prompt: str) -> tuple[NewsItem, ...]:
    """Tell what has happened since the last answer that had anything to say, without repeating the prompt."""
    facts: list[tuple[int, Fact]] = []
    for back, entry in enumerate(latest_first, 1):
        facts[:0] = [(moment - back, fact) for fact in entry.facts if not (isinstance(fact, Note) and fact.is_a_plan)]
        said = sum(bool(fact.text) for _, fact in facts)
        if (said and entry.cause in ("answer", "interrupt")) or said > MAX_NEWS:
            break
    teller = _Teller(state)
    for number, fact in facts:
        teller.take(number, fact)
    return tuple(item for item in teller.finish() if item.throws or item.text != prompt)[-MAX_NEWS:]


class _Teller:
    """Joins each roll to the words that tell of it, and a run of shots or of casualties into one item."""

    def __init__(self, state: State) -> None:
        figures = (*state.removed, *state.table.figures)
        unit_names = {unit.id: unit.name for unit in state.table.units}
        self._figure_sides = {each.id: each.side for each in figures}
        self._unit_sides = {each.unit: each.side for each in figures if each.unit}
        self._names = {each.id: unit_names.get(each.unit or "") or each.unit or each.label for each in figures}
        self._entry = 0
        self._items: list[NewsItem] = []
        self._untold: tuple[Throw, ...] = ()
        self._strikes: tuple[Strike, ...] = ()

    def take(self, entry: int, fact: Fact) -> None:
        self._entry = entry
        match fact:
            case Rolled():
                self._roll(fact)
            case Note(strikes=[_, *_]) if all(strike.hits is not None for strike in fact.strikes):
                self._attack(fact)
            case Remove(is_a_casualty=True):
                self._casualty(fact)
            case Remove(text="") if [item.kind for item in self._items[-2:]] == ["morale", "line"]:
                side = self._figure_sides.get(fact.figure)
                self._tell(kind="morale", text=self._items.pop().text, side=side)
            case _ if not fact.text:
                pass
            # An attack is declared after its dice are rolled, and they belong with the hits that follow.
            case _ if self._untold and self._untold[0].purpose != TO_HIT:
                self._tell_dice(fact.text, fact.side if isinstance(fact, Note) else None)
            case Set(values={"name": _}):
                self._tell(kind="line", text=fact.text)
            case Set() if side := self._figure_sides.get(fact.figure or "") or self._unit_sides.get(fact.unit or ""):
                self._tell(kind="effect", text=fact.text, side=side)
            case _:
                self._tell(kind="line", text=fact.text)

    def finish(self) -> list[NewsItem]:
        self._tell_dice()
        return self._items

    def _roll(self, roll: Rolled) -> None:
        if roll.key not in PURPOSES and roll.needs is None:
            return
        purpose, side = PURPOSES.get(roll.key, roll.key.capitalize()), self._figure_sides.get(roll.figure or "")
        if self._untold and self._untold[0].purpose != purpose:
            self._tell_dice()
        self._untold += (Throw(purpose=purpose, dice=roll.dice, sides=roll.sides, needs=roll.needs, side=side),)

    def _tell_dice(self, text: str = "", side: Side | None = None) -> None:
        throws, self._untold = self._untold, ()
        if throws:
            is_morale, side = throws[0].purpose == PURPOSES["morale"], side or throws[0].side
            self._tell(kind="morale" if is_morale else "roll", text=text, side=side, throws=throws)

    def _attack(self, note: Note) -> None:
        text, strikes, throws, self._untold = note.text, note.strikes, self._untold, ()
        if self._last_is("hit", "miss") and _pairs(self._strikes) == _pairs(strikes):
            last = self._items.pop()
            text, strikes, throws = f"{last.text} {text}".strip(), self._strikes + strikes, last.throws + throws
        elif not (text or throws):
            return
        self._strikes = strikes
        landed = [strike for strike in strikes if strike.hits]
        telling = (landed or strikes)[0]
        self._tell(
            kind="hit" if landed else "miss",
            headline=_hits_in_words(landed),
            text=text,
            target=self._names.get(telling.at, ""),
            side=self._figure_sides.get(telling.by),
            throws=throws,
        )

    def _casualty(self, removal: Remove) -> None:
        self._tell_dice()
        text, side = removal.text, self._figure_sides.get(removal.figure)
        figures: tuple[str, ...] = (removal.figure,)
        is_another = self._last_is("casualty") and self._items[-1].side == side
        # A squad's losses are told in one line, before its figures are taken off.
        if is_another or (not text and self._last_is("line")):
            last = self._items.pop()
            text, figures = f"{last.text} {text}".strip(), last.figures + figures
        headline = f"{len(figures)} casualties" if len(figures) > 1 else "" if removal.text else "1 casualty"
        self._tell(kind="casualty", headline=headline, text=text, side=side, figures=figures)

    def _tell(self, **fields: Any) -> None:
        self._items.append(NewsItem(entry=self._entry, **fields))

    def _last_is(self, *kinds: str) -> bool:
        return bool(self._items) and self._items[-1].kind in kinds


def _pairs(strikes: Iterable[Strike]) -> set[tuple[str, str]]:
    return {(strike.by, strike.at) for strike in strikes}


def _hits_in_words(landed: list[Strike]) -> str:
    # One shot can count as two hits, and only the log's words say so.
    shots = sum(strike.hits or 0 for strike in landed if strike.shots)
    return f"{shots} shots hit" if shots > 1 else "Hit" if landed else "Miss"
