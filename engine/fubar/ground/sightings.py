"""A figure's sight of another figure, and of a whole unit."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.fubar.ground.view import View, hiders_of
from engine.play.rulings import Ruling
from engine.squads.field import shape_key
from engine.squads.troops import SquadCombatant
from engine.table.arrays import Floats
from engine.table.grouping import grouped
from engine.table.scene import Scene
from engine.table.sight.doubt import nudged
from engine.table.sight.eye_view import EyeView
from engine.table.stances import Stances

MAX_CACHED = 8000


class Sighting(NamedTuple):
    range: float
    sight: bool
    cover: int
    view: View
    row: int
    """Its row in the view. A large table has so many sightings that a closure for each slows the garbage collector."""

    def why(self) -> str:
        return self.view.why(self.row)

    def eye_view(self) -> EyeView:
        return self.view.eye_view(self.row)


class UnitSighting(NamedTuple):
    """A unit as one firer sees it."""

    range: float
    """The range to the unit's nearest figure."""
    sight: bool
    cover: int
    seen: int
    size: int
    typical: Sighting
    """The sighting of a figure that is typical of the unit's sight and cover."""
    ruling: Ruling | None = None

    def ruled(self, ruling: Ruling, cover: int) -> "UnitSighting":
        return self._replace(sight=ruling != "blocked", cover=cover, ruling=ruling)

    @property
    def why(self) -> str:
        if self.ruling:
            return f"{self.ruling.capitalize()}, by your ruling."
        if self.seen == self.size or not self.seen:
            return self.typical.why()
        return f"In sight: {self.seen} of its {self.size} figures. {self.typical.why()}"


def unit_sighting(sightings: Sequence[Sighting], *, any_will_do: bool) -> UnitSighting:
    """Combine the sightings of a unit's figures. It is in sight if half are, and has the best cover that half have."""
    seen = [each for each in sightings if each.sight]
    has_half = 2 * len(seen) >= len(sightings)
    judged = sightings if has_half or not (seen and any_will_do) else seen
    middle = sorted(judged, key=lambda each: -each.cover)[(len(judged) - 1) // 2]
    sight = has_half or bool(seen and any_will_do)
    typical = min(judged, key=lambda each: (each.sight != sight, abs(each.cover - middle.cover)))
    return UnitSighting(min(each.range for each in sightings), sight, middle.cover, len(seen), len(sightings), typical)


class SightCache:
    """Caches sightings by where the two figures stand. They stay valid until the terrain or a vehicle moves."""

    def __init__(self, scene: Scene, hulls: Sequence[SquadCombatant], *, best_only: bool) -> None:
        self._scene, self._hulls, self._best_only = scene, hulls, best_only
        self._known = _shared_cache(scene, tuple(map(_pose, hulls)), best_only)

    def view(self, firers: Stances, targets: Stances, *apart_from: str) -> View:
        hulls = [each for each in self._hulls if each.id not in apart_from]
        return View(hiders_of(self._scene, hulls), firers, targets, best_only=self._best_only)

    def sightings(self, firers: Iterable[SquadCombatant], targets: Iterable[SquadCombatant]) -> list[list[Sighting]]:
        """Return the sightings by firer and then by target. A batch is far quicker than one at a time."""
        rows, columns = ([(_pose(each), each) for each in side] for side in (firers, targets))
        pairs = {(here, there): (one, two) for here, one in rows for there, two in columns}
        known = {key: sighting for key in pairs if (sighting := self._known.get(key))}
        for keys in grouped((key for key in pairs if key not in known), lambda key: tuple(map(_kind, pairs[key]))):
            starts, ends = (Stances.joined([pairs[key][end].stance for key in keys]) for end in (0, 1))
            view = self.view(starts, ends, *(each.id for each in pairs[keys[0]]))
            for row, key in enumerate(keys):
                known[key] = _sighting(view, row)
        if len(self._known) > MAX_CACHED:
            self._known.clear()
        self._known.update(known)
        return [[known[here, there] for there, _ in columns] for here, _ in rows]

    def nudged(self, firer: SquadCombatant, targets: Iterable[SquadCombatant], steps: Floats) -> list[list[Sighting]]:
        """Return the sightings of the targets with the firer moved by each step, and then with all of them moved."""
        rows: list[list[Sighting]] = [[] for _ in range(1 + 2 * len(steps))]
        for alike in grouped(targets, _kind):
            starts, ends = zip(*(nudged(firer.stance, each.stance, steps) for each in alike), strict=True)
            view = self.view(Stances.joined(starts), Stances.joined(ends), firer.id, alike[0].id)
            for row in range(len(view.range)):
                rows[row % len(rows)].append(_sighting(view, row))
        return rows[1:]


def _sighting(view: View, row: int) -> Sighting:
    return Sighting(float(view.range[row]), bool(view.sight[row]), int(view.cover[row]), view, row)


def _pose(combatant: SquadCombatant) -> object:
    return combatant.figure.at, float(combatant.stance.feet[0]), _kind(combatant)


def _kind(combatant: SquadCombatant) -> object:
    return shape_key(combatant), combatant.is_a_vehicle and (combatant.id, combatant.label)


@lru_cache(maxsize=4)
def _shared_cache(scene: Scene, hulls: tuple[object, ...], best_only: bool) -> dict[tuple[object, object], Sighting]:
    return {}
