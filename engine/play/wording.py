"""Numbers and lists as a player reads them."""

from collections.abc import Sequence


def inches(distance: float, decimals: int = 1) -> str:
    return f'{round(distance, decimals):g}"'


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
