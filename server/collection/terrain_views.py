"""A terrain piece as the terrain and layout pages are sent it."""

from engine.play.display_list import draw_piece
from engine.table.terrain import Terrain
from server.battle.views import Json


def with_shapes(piece: Terrain) -> Json:
    """Return the piece's fields, with its `shapes` from the display list."""
    return piece.as_json() | draw_piece(piece).model_dump(include={"shapes"})
