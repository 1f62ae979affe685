"""Why lines of sight are blocked or sheltered."""

import numpy as np

from engine.table.arrays import NOTHING, Bools, Floats, Ints


class SightCauses:
    """For each pair, the first cause found, the hider behind it, and how many inches or what share. 0 is no cause."""

    def __init__(self, count: int) -> None:
        self.cause: Ints = np.zeros(count, dtype=int)
        self.hider: Ints = np.full(count, NOTHING)
        self.amount: Floats = np.zeros(count)

    @property
    def found(self) -> Bools:
        return np.asarray(self.cause != 0)

    def note(self, rows: Ints, cause: int, hider: Ints | int, amount: Floats | float = 0) -> None:
        """Record a cause for those of the rows that have none yet."""
        if not len(rows):
            return
        new = self.cause[rows] == 0
        self.hider[rows] = np.where(new, hider, self.hider[rows])
        self.amount[rows] = np.where(new, amount, self.amount[rows])
        self.cause[rows[new]] = cause
