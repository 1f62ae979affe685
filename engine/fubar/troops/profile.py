"""FUBAR's fields of a figure: its profile and its condition."""

from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from engine.fubar.troops.levels import Chassis, Level, Weight
from engine.fubar.troops.skills import AnyFaction, AnySkill
from engine.fubar.troops.weapons import WEAPONS, AnyWeapon, Arm
from engine.play.forms import form_field
from engine.play.model_cache import read_cached
from engine.play.settings import rare_fields_in_group
from engine.squads.troops import OneOrMore
from engine.table.pieces import Miniature
from engine.table.records import AnyCase, Name

_of_a_vehicle, _less_usual = map(rare_fields_in_group, ("Of a vehicle", "Less usual"))
BY_LEVEL = "Blank for its level's."
Damage = Literal["stunned", "sensors", "drive", "immobilised", "weapon"]


def _as_written(value: Any) -> Any:
    """Read a form's empty box as None, and strip the sign from a roster's 4+."""
    return value.strip().rstrip('+"') or None if isinstance(value, str) else value


def _yes_or_no(value: Any) -> Any:
    return ("yes" if value else "no") if isinstance(value, bool) else value


Score = Annotated[Annotated[int, Field(ge=2, le=6)] | None, BeforeValidator(_as_written)]
Count = Annotated[Annotated[int, Field(ge=0, le=20)] | None, BeforeValidator(_as_written)]
Inches = Annotated[Annotated[float, Field(ge=0, le=60)] | None, BeforeValidator(_as_written)]
Cost = Annotated[Annotated[int, Field(ge=0, le=10_000)] | None, BeforeValidator(_as_written)]
Slots = Annotated[tuple[int, ...], Field(max_length=250)]


class Sheet(BaseModel):
    """All of a profile but its weapons."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    level: Annotated[Literal["its unit's", Level], AnyCase] = form_field("its unit's", "Level")
    save: Score = form_field(None, "Armour save", "From 2 to 6, or blank for none.")
    skills: Annotated[tuple[AnySkill, ...], OneOrMore] = form_field((), "Skills and equipment", max_length=30)
    command_points: Count = form_field(
        None, "Command Points", "They cost points, so one made here has none unless you say."
    )
    faction: AnyFaction = form_field("none", "Faction rule")

    chassis: Annotated[Chassis, AnyCase] = _of_a_vehicle("none", "Vehicle")
    weight: Annotated[Weight, AnyCase] = _of_a_vehicle("light", "Size", "This sets its speed and turning.")
    armoured: Annotated[Literal["by its save", "yes", "no"], AnyCase, BeforeValidator(_yes_or_no)] = _of_a_vehicle(
        "by its save", "Heavy armour", "By its save, 5+ or better is."
    )
    squads: int = _of_a_vehicle(0, "Squads that it carries", ge=0, le=10)
    turning: Inches = _of_a_vehicle(None, "Inches between turns", "Blank for the book's.")

    speed: Inches = _less_usual(None, "Speed", "Blank for the book's.")
    activation: Score = _less_usual(None, "Activation", BY_LEVEL)
    expertise: Score = _less_usual(None, "Expertise", BY_LEVEL)
    suppression_limit: Count = _less_usual(None, "Suppression", BY_LEVEL)
    wounds: int = _less_usual(1, "Figures that it counts as", "For a team on one base.", ge=1, le=10)
    blows: Count = _less_usual(None, "Dice in close combat", "Blank for one, or for a vehicle none.")
    melee_bonus: int = _less_usual(0, "Added to those dice", ge=-3, le=3)
    cost: Cost = _less_usual(None, "Points", "Blank for the formula's.")
    notes: str = _less_usual("", "Notes", "For a rule of your own, which you apply.", max_length=200)


class Profile(Sheet):
    weapons: Annotated[tuple[AnyWeapon, ...], OneOrMore, Field(max_length=12)] = (WEAPONS["Infantry rifle"],)

    moved: bool = False
    """Whether it has moved since it last tried to activate."""
    acted: bool = False
    suppressed: bool = False
    pinned: Annotated[int, Field(ge=0, le=10)] = 0
    """How many of a team are suppressed, while some are not."""
    scaled: bool = False
    """It has climbed a sheer face in this activation."""
    sighted: Annotated[int, Field(ge=0, le=200)] = 0
    """The number of Aims in a row that a sniper has taken."""
    command_spent: Annotated[int, Field(ge=0, le=20)] = 0
    home: Name | None = None
    """A character's own unit, while it is with another."""
    fired: Slots = ()
    """The slots of limited weapons, once for each shot fired."""
    unloaded: Slots = ()
    wrecked: Slots = ()
    damage: Annotated[tuple[Annotated[Damage, AnyCase], ...], OneOrMore, Field(max_length=10)] = ()
    crew_hits: Annotated[int, Field(ge=0, le=20)] = 0
    altitude: Inches = None

    @staticmethod
    def of(figure: Miniature) -> "Profile":
        return read_cached(Profile, figure.extras)

    @cached_property
    def arms(self) -> tuple[Arm, ...]:
        """The weapons that it still has, loaded or not."""
        return tuple(
            Arm(weapon, slot)
            for slot, weapon in enumerate(self.weapons)
            if slot not in self.wrecked and not 0 < weapon.shots <= self.fired.count(slot)
        )
