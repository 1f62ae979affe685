"""Numbers and lists as a player reads them."""

from collections.abc import Sequence


def inches(distance: float) -> str:
    """To a tenth, or to a hundredth where a tenth would make it look like a whole number that it is not."""
    tenths = round(distance, 1)
    return f'{round(distance, 2) if tenths == round(tenths) else tenths:g}"'


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
