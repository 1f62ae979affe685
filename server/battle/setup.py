"""What the server was started with, and the table that each new battle opens on."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from engine.play.profiles import as_played, can_play
from engine.play.ruleset import RuleSet
from engine.table.pieces import Table
from engine.table.resting import with_elevations
from engine.table.terrain import Terrain
from vision.kit import Kit, KitTerrain
from vision.reframing import spread_figures


@dataclass(frozen=True)
class Setup:
    rules: RuleSet | None
    """The game to play, or None for the one that was played last."""
    source: str
    """The id of the kit or table file. Each has its own battle and set-up."""
    kit: Kit
    """The kit to use until it is changed on the tablet."""
    opening: Callable[[Kit], Table] | None = None
    """Makes the table that every battle starts on. Without it, a battle starts on the last one's terrain."""
    seed: int | None = None
    """The seed of every new battle's dice. Without it, each has a random one."""

    def new_seed(self) -> int:
        return secrets.randbits(48) if self.seed is None else self.seed

    def opening_table(self, kit: Kit, rules: RuleSet, terrain: Iterable[Terrain]) -> Table:
        """Return a new battle's table. Terrain that is left from the last has any damage repaired."""
        if self.opening and kit.size == self.kit.size:
            table = self.opening(kit)
        else:
            # A table file's pieces are in no kit, so they come from the file.
            table = self.opening(self.kit) if self.opening and not self.kit.pieces else kit.empty_table
            owned = {piece.id: KitTerrain.model_validate(piece.picked_up().as_json()) for piece in table.terrain}
            owned |= {piece.id: piece for piece in kit.terrain}
            table = spread_figures(table, kit.size)
            still_there = (piece for piece in terrain if piece.id in owned and table.overlaps(piece))
            mended = tuple(owned[piece.id].put_down(*piece.pose, piece.elevation) for piece in still_there)
            table = with_elevations(table.model_copy(update={"terrain": mended}))
        figures = tuple(as_played(each, rules) for each in table.figures if can_play(each, rules))
        return table.model_copy(update={"figures": figures})
