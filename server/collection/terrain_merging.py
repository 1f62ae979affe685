"""Merges two edits of one terrain piece."""

from typing import Any

from pydantic import ValidationError

from vision.kit import KitTerrain

TOLERANCE = 0.03
"""The difference below which a number counts as unchanged, as the editor rounds the points that it sends."""
LABELS = {
    "difficult": "difficulty",
    "impassable": "passability",
    "climbable": "climbing",
    "openings": "doors or windows",
    "walls": "tops of the walls",
}


def merge_terrain(opened: KitTerrain, edited: KitTerrain, stored: KitTerrain) -> tuple[KitTerrain, list[str]]:
    """Return the piece with both sets of changes, and the parts that both changed, which take the edited values."""
    base, mine, theirs = (each.as_json() | {"name": each.label} for each in (opened, edited, stored))
    changed_elsewhere = [key for key in KitTerrain.model_fields if base.get(key) != theirs.get(key)]
    taken = {key: theirs.get(key) for key in changed_elsewhere if is_close(mine.get(key), base.get(key))}
    conflicts = [key for key in changed_elsewhere if key not in taken and not is_close(mine.get(key), theirs.get(key))]
    fields = {key: value for key, value in (edited.as_json() | taken).items() if value is not None}
    try:
        merged = KitTerrain.model_validate(fields)
    except ValidationError:
        # Such as a door that one tablet put in a wall that the other has moved.
        merged, conflicts = edited, changed_elsewhere
    return merged, [LABELS.get(key, key) for key in conflicts]


def is_close(one: Any, other: Any) -> bool:
    """Compare JSON values, allowing for rounding in their numbers."""
    if isinstance(one, dict) and isinstance(other, dict):
        return all(is_close(one.get(key), other.get(key)) for key in one.keys() | other.keys())
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(is_close, one, other))
    if isinstance(one, int | float) and isinstance(other, int | float):
        return abs(one - other) < TOLERANCE
    return bool(one == other)
