"""The search for a formation that disturbs as few as it can of the figures that already stand somewhere."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from engine.placing.formations import CLEARANCE, Formation, FormationSearch, best_of, gaps_between
from engine.table.arrays import Bools, Ints, length
from engine.table.stances import Stances

MAX_RELEASED = 3
"""The most figures that are tried elsewhere, although they are well placed, to make room or to keep a link."""
SHUFFLE_COST = 5
"""What a formation loses for each figure that must shuffle only to keep it."""


class Flaws(NamedTuple):
    overlaps: int
    strays: int
    masked: int


def regroup(search: FormationSearch, needless: Bools) -> Formation | None:
    """Find the best formation, afresh or round those who are well placed. Figure `n` stands at place `n`.

    `needless` marks the shuffles to avoid, by figure and place.
    """

    def charged(formation: Formation) -> Formation:
        shuffles = int(needless[np.arange(len(needless)), formation.places].sum())
        return formation._replace(value=formation.value - SHUFFLE_COST * shuffles)

    found = filter(None, [*search.grown(), *(_around(search, stays) for stays in _well_placed(search))])
    return best_of(charged(_settled(search, each)) for each in found)


def _well_placed(search: FormationSearch) -> Iterator[Bools]:
    """Yield the figures that can do no better than stay, and then fewer: those nearest the rest are released first."""
    figures = np.arange(len(search.bases))
    stays = search.values.diagonal() >= search.values.max(axis=1)
    if search.facing:
        stays &= ~search.facing.masked(search.places[figures])
    apart = length(search.starts[:, None] - search.starts[~stays]).min(axis=1, initial=np.inf)
    nearest_first = figures[stays][np.argsort(apart[stays], kind="stable")]
    for released in range(min(len(nearest_first), MAX_RELEASED + 1)):
        yield np.isin(figures, nearest_first[released:])


def _around(search: FormationSearch, stays: Bools) -> Formation | None:
    """Place the other figures round those that stay."""
    places, rest = np.arange(len(stays)), np.flatnonzero(~stays)
    value = float(search.values.diagonal()[stays].sum())
    if len(rest):
        standing = [
            replace(search.places[each : each + 1], base=base) for each, base in enumerate(search.bases) if stays[each]
        ]
        others = replace(
            search,
            bases=[search.bases[each] for each in rest.tolist()],
            values=search.values[rest],
            starts=search.starts[rest],
            company=[*standing, *search.company],
        ).best()
        if others is None:
            return None
        places[rest], value = others.places, value + others.value
    return Formation(tuple(places.tolist()), _flaws(search, places).strays, value)


def _settled(search: FormationSearch, formation: Formation) -> Formation:
    """Leave standing each figure that gains nothing by its move, unless the formation needs that move."""
    figures, places = np.arange(len(formation.places)), np.array(formation.places)
    is_idle = (places != figures) & (search.values[figures, places] <= search.values.diagonal())
    for figure in figures[is_idle]:
        simpler = np.where(figures == figure, figure, places)
        if np.less_equal(_flaws(search, simpler), _flaws(search, places)).all():
            places = simpler
    saved = search.values[figures, places].sum() - search.values[figures, formation.places].sum()
    return Formation(tuple(places.tolist()), formation.strays, formation.value + float(saved))


def _flaws(search: FormationSearch, places: Ints) -> Flaws:
    figures = Stances.joined([search.places[places], *search.company])
    clear, link = gaps_between(figures, [*search.bases, *(each.base for each in search.company)])
    np.fill_diagonal(clear, np.inf)
    moved = np.flatnonzero(places != np.arange(len(places)))
    groups, _ = connected_components(link <= search.link, directed=False)
    masked = search.facing.masked(figures).sum() if search.facing else 0
    return Flaws(int((clear[moved] < CLEARANCE).sum()), groups - 1, int(masked))
