"""Phrases that both games use about units and their fire."""

from collections.abc import Iterable

from engine.play.wording import counted, listed


def quantity(count: int, name: str) -> str:
    """Return the name with its count, as in "3 x rifle", or the name alone for one."""
    return f"{count} x {name}" if count > 1 else name


def with_other_fire(odds: str, elsewhere: int) -> str:
    """Add to a volley's odds how many dice go at other targets."""
    return f"{odds}. It rolls {counted(elsewhere, 'more die', 'more dice')} at other targets" if elsewhere > 0 else odds


def turn_label(degrees: int) -> str:
    return f"Turn {abs(degrees)}° {'left' if degrees > 0 else 'right'}"


def weapons_in_words(weapons: Iterable[tuple[str, bool]]) -> str:
    """List each weapon once. Each is given as its name and whether its supply is limited."""
    return listed(
        list(dict.fromkeys(f"{name} (limited supply)" if is_limited else name for name, is_limited in weapons))
    )
