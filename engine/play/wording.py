"""Numbers and lists as a player reads them."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

W = TypeVar("W", bound=str)


def inches(distance: float, decimals: int = 1) -> str:
    return f'{round(distance, decimals):g}"'


def listed(words: Sequence[str]) -> str:
    """Join words as in "a, b and c"."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def mid_sentence(name: str) -> str:
    """Write a name such as "The item" as it reads within a sentence."""
    return f"the {name.removeprefix('The ')}" if name.startswith("The ") else name


def counted(number: int, thing: str, things: str = "") -> str:
    """Put a number before a noun, in the plural if it needs that."""
    return f"{number} {thing if number == 1 else things or f'{thing}s'}"


def shortened(text: str, most: int) -> str:
    """Cut a text that has more than `most` characters, between words if it can be, and end it with an ellipsis."""
    return text if len(text) <= most else f"{text[:most].rpartition(' ')[0].rstrip(' ,:') or text[: most - 1]}…"


def faces(dice: Sequence[int]) -> str:
    """List the numbers that some dice show."""
    return listed([str(die) for die in dice])


def percent(chance: float) -> str:
    """Write a chance as a percentage. Only what is certain or impossible reads as 100% or 0%."""
    rounded = round(100 * chance)
    return f"{min(max(rounded, 1), 99) if 1e-9 < chance < 1 - 1e-9 else rounded}%"


def how_hidden(share: float) -> str:
    """Say in words how much of a target that is in sight is hidden."""
    bands = {0.2: "slightly hidden", 0.4: "partly hidden", 0.6: "half hidden", 0.9: "mostly hidden"}
    return next((words for limit, words in bands.items() if share < limit), "almost hidden")


def that_hold(conditions: Mapping[W, object]) -> tuple[W, ...]:
    """Return the keys whose values are true."""
    return tuple(words for words, is_so in conditions.items() if is_so)


def first_that_holds(conditions: Mapping[W, object]) -> W | None:
    return next(iter(that_hold(conditions)), None)
