"""Tactics' fields of a figure: its profile (page 24) and its condition."""

from functools import cached_property
from typing import Annotated, Any, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from engine.play.catalogue import any_spelling
from engine.play.forms import form_field
from engine.play.model_cache import read_cached
from engine.play.settings import rare_fields_in_group
from engine.squads.troops import Names, OneOrMore
from engine.table.pieces import Miniature
from engine.table.records import AnyCase, Name, normalized_word
from engine.tactics.troops.abilities import Ability
from engine.tactics.troops.lists import LIFEFORMS, VEHICLES, Drive, Lifeform, Rank
from engine.tactics.troops.spellings import ABILITY_NAMES, RANK_NAMES
from engine.tactics.troops.weapon_modifiers import with_abilities
from engine.tactics.troops.weapons import Arm, Weapon, arms_of, mounted

NO_VEHICLE = "none"
_of_a_vehicle = rare_fields_in_group("Of a vehicle")


def _weapon(entry: str) -> str:
    weapon, mount = mounted(entry)
    return Arm(weapon, mount=mount).name


def _vehicle(name: str) -> str:
    return NO_VEHICLE if normalized_word(name) == NO_VEHICLE else VEHICLES[name].name


WeaponName = Annotated[Name, AfterValidator(_weapon)]
Species = Annotated[Name, AfterValidator(lambda name: LIFEFORMS[name].name)]
AnyAbility = Annotated[Ability, any_spelling(get_args(Ability), ABILITY_NAMES)]
Save = Annotated[int, Field(ge=2, le=6)]
Slots = Annotated[tuple[int, ...], Field(max_length=100)]


class Sheet(BaseModel):
    """A figure's profile. A value that is left out is the book's for the vehicle, or else for the species and rank."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    species: Species = form_field("Human", "Species")
    rank: Annotated[Rank, any_spelling(get_args(Rank), RANK_NAMES)] = form_field("military", "Rank")
    speed: float = form_field(4, "Speed", ge=0, le=40)
    reactions: int = form_field(2, "Reactions", ge=0, le=6)
    combat_skill: int = form_field(1, "Combat Skill", ge=-6, le=12)
    toughness: int = form_field(3, "Toughness", ge=0, le=20)
    kill_points: int = form_field(1, "Kill Points", ge=1, le=50)
    savvy: int = form_field(0, "Savvy", ge=-6, le=12)
    training: int = form_field(1, "Training", ge=-6, le=12)
    weapons: Annotated[tuple[WeaponName, ...], OneOrMore] = form_field((), "Weapons", max_length=12)
    abilities: Annotated[tuple[AnyAbility, ...], OneOrMore] = form_field(
        (), "Special rules", "Beyond those of its species.", max_length=50
    )
    saves: Annotated[tuple[Save, ...], OneOrMore] = form_field(
        (), "Saving Throws", "Powered armor is 6, and breach armor 5.", max_length=6
    )
    attacks: int = form_field(1, "Attacks in an assault", ge=1, le=10)
    morale: int = form_field(0, "Morale bonus", ge=-6, le=6)
    observation: int = form_field(0, "Observation bonus", ge=-6, le=12)
    vehicle: Annotated[Name, AfterValidator(_vehicle)] = _of_a_vehicle(NO_VEHICLE, "Vehicle")
    drive: Annotated[Drive, AnyCase] = _of_a_vehicle("tracked", "Drive")
    exposed: bool = _of_a_vehicle(False, "Exposed crew", "A light vehicle's always is.")
    crew: int = _of_a_vehicle(2, "Crew", ge=0, le=10)
    capacity: int = _of_a_vehicle(0, "Passengers", ge=0, le=30)

    @model_validator(mode="wrap")
    @classmethod
    def _take_the_books_values(cls, fields: Any, validate: Any) -> Any:
        given = validate(fields)
        listed = LIFEFORMS[given.species] if given.vehicle == NO_VEHICLE else VEHICLES[given.vehicle]
        return validate(listed.profile(given.rank) | given.model_dump(exclude_unset=True))


class Profile(Sheet):
    moved: bool = False
    acted: bool = False
    suppressed: bool = False
    stun: Annotated[int, Field(ge=0, le=100)] = 0
    is_spent: bool = False
    """Whether its move has taken its whole activation."""
    dismounted: bool = False
    """Whether it dismounted in this activation, which took its ordinary move."""
    overheated: Slots = ()
    fired: Slots = ()
    """The slots of limited weapons, once for each shot fired."""
    immobilised: bool = False
    evading: bool = False
    """Whether it is a light vehicle that made a full move when it last acted."""
    progress: Annotated[int, Field(ge=0, le=100)] = 0
    """Successes so far in an extended test."""
    gave_up_on: Names = ()
    own_weapons: Annotated[tuple[Weapon, ...], Field(max_length=12)] = ()
    """The weapons that it brought from another game."""
    loads: Annotated[int, Field(ge=0, le=100)] = 1
    """The number of full supplies that it has for each limited weapon."""
    defective: Slots = ()
    kills: Annotated[int, Field(ge=0, le=10_000)] = 0
    has_parried: bool = False
    is_attached: bool = False
    holds_its_breath: bool = False
    """Whether it has already met chemicals in this round."""
    is_baffled: bool = False
    has_a_charge: bool = False
    got_away: bool = False
    """Whether it has left the battle without counting as a loss."""

    @staticmethod
    def of(figure: Miniature) -> "Profile":
        return read_cached(Profile, figure.extras)

    @cached_property
    def lifeform(self) -> Lifeform:
        return LIFEFORMS[self.species]

    @cached_property
    def rules(self) -> tuple[Ability, ...]:
        """Its own abilities and its species'. A vehicle does not have those of its crew's species (page 142)."""
        inborn = self.lifeform.abilities if self.vehicle == NO_VEHICLE else ()
        return tuple(dict.fromkeys((*self.abilities, *inborn)))

    @cached_property
    def carried(self) -> tuple[Arm, ...]:
        arms = arms_of(self.weapons, self.own_weapons)
        return tuple(each for arm in arms for each in with_abilities(arm, self.rules))

    @cached_property
    def arms(self) -> tuple[Arm, ...]:
        """The weapons that it can still use."""
        working = (arm for arm in self.carried if arm.slot not in self.defective)
        return tuple(arm for arm in working if not 0 < self.fired.count(arm.slot) >= arm.weapon.supply * self.loads)

    @cached_property
    def guns(self) -> tuple[Arm, ...]:
        return tuple(arm for arm in self.arms if arm.weapon.range)
