"""The demo: a ready-made kit, laid out under a simulated camera."""

from importlib.resources import files

from engine.table.pieces import Figure, Table
from vision.kit import Kit


def demo_kit() -> Kit:
    return Kit.model_validate_json(files(__package__).joinpath("kit.json").read_bytes())


def opening_layout(kit: Kit) -> Table:
    """This kit's pieces say where they start, in their `at` and `heading`. The others stay in the box."""
    return Table(
        size=kit.size,
        terrain=tuple(piece.put_down(*piece.pose, piece.elevation) for piece in kit.terrain if "at" in piece.extras),
        figures=tuple(
            Figure.model_validate(figure.untagged() | {"miniature": figure.id})
            for figure in kit.figures
            if "at" in figure.extras
        ),
    )
