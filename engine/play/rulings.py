"""The player's own verdict on a shot, after looking along the table. It holds for that shot only."""

from typing import Literal, get_args

from engine.play.facts import Note

Ruling = Literal["in the open", "in cover", "blocked"]
"""A verdict on sight and cover. Each is also the key of the option that gives it."""
RULINGS: tuple[Ruling, ...] = get_args(Ruling)


def verdict_of(sight: bool, cover: object) -> Ruling:
    return "blocked" if not sight else "in cover" if cover else "in the open"


def ruling_note(firer: str, target: str, ruling: Ruling) -> Note:
    finding = f"cannot see {target}" if ruling == "blocked" else f"sees {target} {ruling}"
    return Note(text=f"You rule that {firer} {finding}.")
