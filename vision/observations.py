"""What the camera reports: what stands where, how sure that is, and what shows it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

from engine.table.pieces import Figure, Size, Table
from engine.table.records import Point, Position
from engine.table.terrain import Terrain
from vision.kit import Kit, KitFigure

Piece = TypeVar("Piece", Figure, Terrain)


class Presence(Enum):
    SEEN = auto()
    HIDDEN = auto()
    """Something is in the way, and it is held at its last place."""
    LIFTED = auto()
    """Its last place is in view, and is empty."""

    def as_json(self) -> dict[str, bool]:
        """Return the `seen` and `lifted` fields of a table file."""
        return {"seen": self is Presence.SEEN, "lifted": self is Presence.LIFTED}


class Evidence(Enum):
    TAG = auto()
    PICTURE = auto()
    """The picture differs from one of the bare table."""


@dataclass(frozen=True, kw_only=True)
class Observation:
    evidence: Evidence
    presence: Presence = Presence.SEEN

    @property
    def is_seen(self) -> bool:
        return self.presence is Presence.SEEN

    @property
    def is_lifted(self) -> bool:
        return self.presence is Presence.LIFTED


@dataclass(frozen=True, kw_only=True)
class MiniatureObservation(Observation):
    """Where one of the kit's miniatures stands. Which figure it stands for, if any, is for the battle to decide."""

    miniature: KitFigure
    at: Point
    heading: float
    elevation: float
    uncertainty: float
    """Inches by which `at` may be out."""

    @property
    def id(self) -> str:
        return self.miniature.id

    @property
    def position(self) -> Position:
        return *self.at, self.elevation

    def as_figure(self) -> Figure:
        """Return the figure that the kit describes, standing here."""
        figure = self.miniature.put_down(self.at, self.heading, self.elevation)
        return figure.model_copy(update={"uncertainty": self.uncertainty})


@dataclass(frozen=True, kw_only=True)
class TerrainObservation(Observation):
    piece: Terrain
    """Its outline is in the table's frame."""
    uncertainty: float | None = None
    """Inches by which its furthest part may be out. Only tags give an estimate."""

    @property
    def id(self) -> str:
        return self.piece.id

    def as_terrain(self) -> Terrain:
        """Return the piece as a battle records it, with its uncertainty or a note that it has no tag."""
        source = {"uncertainty": self.uncertainty} if self.evidence is Evidence.TAG else {"tagged": False}
        return without_flags(self.piece.model_copy(update=source))


@dataclass(frozen=True)
class Observations:
    """Everything that the camera has found so far, by id. The tracker returns the same object until there is news."""

    size: Size
    miniatures: Mapping[str, MiniatureObservation] = field(default_factory=dict)
    terrain: Mapping[str, TerrainObservation] = field(default_factory=dict)

    @property
    def miniatures_in_view(self) -> dict[str, MiniatureObservation]:
        return {name: each for name, each in self.miniatures.items() if each.is_seen}

    @property
    def terrain_in_view(self) -> dict[str, TerrainObservation]:
        return {name: each for name, each in self.terrain.items() if each.is_seen}

    @property
    def scenery(self) -> Table:
        """A table with the terrain alone."""
        return Table(size=self.size, terrain=tuple(each.piece for each in self.terrain.values()))

    def table_file(self, kit: Kit) -> dict[str, object]:
        """Return the table file that `tablesight scan` prints, in which each piece has `seen` and `lifted`."""
        return kit.empty_table.as_json() | {
            "terrain": [each.as_terrain().as_json() | each.presence.as_json() for each in self.terrain.values()],
            "figures": [each.as_figure().as_json() | each.presence.as_json() for each in self.miniatures.values()],
        }


def without_flags(piece: Piece) -> Piece:
    """Drop a scan's `seen` and `lifted` and a kit's `blank`, which are no part of a battle's record."""
    fields = {key: value for key, value in piece.as_json().items() if key not in ("seen", "lifted", "blank")}
    return piece.model_validate(fields)
