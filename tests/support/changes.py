"""Applies a change as the pages do."""


def with_change(old, change):
    if isinstance(change, list) and len(change) == 1:
        return change[0]
    splices, parts = change if isinstance(change, list) else ([], change)
    if isinstance(old, dict):
        changed = {key: with_change(old.get(key), part) for key, part in parts.items() if part != []}
        return {key: value for key, value in old.items() if key not in parts} | changed
    items = list(old)
    for start, count, *new in splices:
        items[start : start + count] = new
    for index, part in parts.items():
        items[int(index)] = with_change(items[int(index)], part)
    return items
