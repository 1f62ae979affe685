"""Phrases that both games use about units and their fire."""


def quantity(count: int, name: str) -> str:
    """Return the name with its count, as in "3 x rifle", or the name alone for one."""
    return f"{count} x {name}" if count > 1 else name


def with_other_fire(odds: str, elsewhere: int) -> str:
    """Add to a volley's odds how many dice go at other targets."""
    return f"{odds}; {elsewhere} more at others" if elsewhere > 0 else odds
