"""Shuffles: moves so short that they are not worth the player's trouble, unless they change something by the rules."""

import numpy as np

from engine.table.arrays import Bools, Floats, length
from engine.table.stances import Stances

SHORTEST_PROPER_MOVE = 1.5
LEAST_CLIMB = 0.25
"""A short move that changes height by this much is no shuffle."""
ABOUT_AS_GOOD = 0.25


def are_shuffles(figures: Stances, places: Stances) -> Bools:
    """Tell, by figure and place, whether going there is a short move on one level. Staying put is not."""
    apart = length(places.at - figures.at[:, None])
    is_level = np.abs(places.feet - figures.feet[:, None]) < LEAST_CLIMB
    return np.asarray((apart > 0) & (apart < SHORTEST_PROPER_MOVE) & is_level)


def without_reward_for_shuffles(values: Floats, is_shuffle: Bools, is_useful: Bools) -> Floats:
    """Rate a shuffle that is of no use no higher than staying put. Figure `n` stands at place `n`.

    The same goes for longer moves, if none of them does better than such a shuffle: nobody goes further just to move.
    """
    staying = values.diagonal()[:, None]
    is_proper = ~is_shuffle & (np.eye(len(values), values.shape[1]) == 0)
    best_proper, best_shuffle = (
        values.max(axis=1, where=each, initial=-np.inf, keepdims=True) for each in (is_proper, is_shuffle & ~is_useful)
    )
    is_needless = (is_shuffle | (best_shuffle + ABOUT_AS_GOOD > best_proper)) & ~is_useful
    return np.where(is_needless, np.minimum(values, staying), values)
