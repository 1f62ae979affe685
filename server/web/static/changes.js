// Applies the changes that server/formats/changes.py describes.

// Returns a copy with the change made. What has not changed is shared.
export function withChange(old, change) {
  if (Array.isArray(change) && change.length === 1) return change[0];
  const [splices, parts] = Array.isArray(change) ? change : [[], change];
  const changes = Object.entries(parts);
  if (Array.isArray(old)) {
    const copy = [...old];
    for (const [start, count, ...items] of splices) copy.splice(start, count, ...items);
    for (const [index, part] of changes) copy[index] = withChange(copy[index], part);
    return copy;
  }
  // A key may be any id that a player has typed, even "__proto__".
  const copy = new Map(Object.entries(old));
  for (const [key, part] of changes) {
    if (Array.isArray(part) && part.length === 0) copy.delete(key);
    else copy.set(key, withChange(copy.get(key), part));
  }
  return Object.fromEntries(copy);
}
