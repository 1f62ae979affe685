"""The demo: a ready-made kit, laid out under a simulated camera."""

from importlib.resources import files

from engine.table.pieces import Figure, Table
from vision.kit import Kit


def demo_kit() -> Kit:
    return Kit.model_validate_json(files(__package__).joinpath("kit.json").read_bytes())


def opening_layout(kit: Kit) -> Table:
    """Place the kit's pieces that have an `at` and a `heading`. The others are left off the table."""
    return Table(
        size=kit.size,
        terrain=tuple(piece.put_down(*piece.pose, piece.elevation) for piece in kit.terrain if "at" in piece.extras),
        figures=tuple(
            Figure.model_validate(figure.untagged() | {"miniature": figure.id})
            for figure in kit.figures
            if "at" in figure.extras
        ),
    )
