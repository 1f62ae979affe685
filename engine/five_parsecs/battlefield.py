"""A table as this game sees it."""

from dataclasses import dataclass
from functools import cached_property

from engine.five_parsecs.profile import Profile
from engine.table.contact import CONTACT
from engine.table.footing import BRUSH, Surveyor
from engine.table.pieces import Figure, Table
from engine.table.scene import scene_of
from engine.table.shapes import Outline
from engine.table.stances import Stances
from engine.table.steps import Tariff, Walker

DASH = 2
TARIFF = Tariff(door=1, window=2, free_drop=1, difficult_stretch=2, difficult_extra=1)
"""Page 11."""


@dataclass(frozen=True, eq=False)
class Fighter:
    figure: Figure
    profile: Profile
    stance: Stances

    @property
    def label(self) -> str:
        return self.figure.label

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.stance.base.polygon(self.figure.at))

    def opposes(self, other: "Fighter") -> bool:
        return self.figure.side != other.figure.side

    def range_to(self, other: "Fighter") -> float:
        return float(self.stance.range_to(other.stance)[0])


class Battlefield:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.scene = scene_of(table.terrain)
        self.fighters = [Fighter(figure, Profile.of(figure), self.scene.stance(figure)) for figure in table.figures]

    def fighter(self, figure_id: str) -> Fighter:
        figure = self.table.figure(figure_id)
        return next(fighter for fighter in self.fighters if fighter.figure is figure)

    def opponents(self, fighter: Fighter) -> list[Fighter]:
        """Nearest first."""
        return sorted((other for other in self.fighters if other.opposes(fighter)), key=fighter.range_to)

    def friends(self, fighter: Fighter) -> list[Fighter]:
        return [other for other in self.fighters if other is not fighter and not other.opposes(fighter)]

    def walker(self, mover: Fighter, allowance: float, quarry: Fighter | None = None) -> Walker:
        """Touching an opponent starts a Brawl, so routes stay out of contact with all but the quarry."""
        others = [
            (other.stance, CONTACT + BRUSH if other.opposes(mover) and other is not quarry else 0.0)
            for other in self.fighters
            if other is not mover
        ]
        return Walker(Surveyor(self.scene, self.table.size, mover.stance, others), TARIFF, allowance)
