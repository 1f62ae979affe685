"""The difference between two views, which is all that a page is sent once it has the first."""

import json
from typing import Any

Path = tuple[str | int, ...]
Change = tuple[Path, Any]
"""The keys that lead to a value, and what it now is."""


def changes_between(old: Any, new: Any, path: Path = ()) -> list[Change]:
    """List the changes that turn one JSON value into another. A part is sent whole when that is shorter."""
    if old == new:
        return []
    whole: list[Change] = [(path, new)]
    if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
        keys: Any = new.keys()
    elif isinstance(old, list | tuple) and isinstance(new, list | tuple) and len(old) == len(new):
        keys = range(len(new))
    else:
        return whole
    parts = [change for key in keys for change in changes_between(old[key], new[key], (*path, key))]
    return parts if len(parts) < 2 else min(parts, whole, key=lambda changes: len(compact(changes)))


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
