"""The difference between two JSON values, which is all that a page is sent once it has the first.

A change has one of these forms, and `static/changes.js` applies it:

- `[value]` replaces the old value.
- `[]` deletes a key.
- `{key: change}` changes the parts of an object or a list.
- `[splices, {index: change}]` first adds and removes a list's items. A splice is `[start, count, *new_items]`.
"""

import json
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

Change = list[Any] | dict[str, Any]


def change_between(old: Any, new: Any) -> Change:
    """Return the change that turns one value into another. A part that is mostly new goes whole, if that is shorter."""
    change: Change
    if isinstance(old, dict) and isinstance(new, dict):
        change = {key: [] for key in old if key not in new}
        for key, value in new.items():
            if key not in old:
                change[key] = [value]
            elif _differ(old[key], value):
                change[key] = change_between(old[key], value)
        changed = len(change)
    elif isinstance(old, list | tuple) and isinstance(new, list | tuple):
        splices, parts = _list_changes(old, new)
        change = [splices, parts] if splices else parts
        changed = len(parts) + sum(len(items) for _, _, *items in splices)
    else:
        return [new]
    return change if 2 * changed < len(new) else min(change, [new], key=lambda each: len(compact(each)))


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), check_circular=False)


def _list_changes(old: Sequence[Any], new: Sequence[Any]) -> tuple[list[list[Any]], dict[str, Change]]:
    """Pair the items of two lists. Return the splices for those that are left over, and the changes in the pairs."""
    splices, parts = [], {}
    for kind, old_start, old_end, start, end in SequenceMatcher(None, _names(old), _names(new)).get_opcodes():
        if kind != "equal":
            splices.append([start, old_end - old_start, *new[start:end]])
            continue
        for index, before in enumerate(old[old_start:old_end], start):
            if _differ(before, new[index]):
                parts[str(index)] = change_between(before, new[index])
    return splices, parts


def _names(items: Sequence[Any]) -> list[str | int]:
    """Name each item by its id or its key, or else by its place."""
    names = (item.get("id") or item.get("key") if isinstance(item, dict) else None for item in items)
    return [name if isinstance(name, str) else index for index, name in enumerate(names)]


def _differ(old: Any, new: Any) -> bool:
    return old is not new and old != new
