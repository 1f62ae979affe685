"""Weapons, and the ways in which a figure can use those that it carries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import Field

from engine.play.catalogue import Catalogue, NamedEntry, entries_of, read_data
from engine.play.wording import inches
from engine.table.records import InputError, suggestion
from engine.tactics.troops.spellings import WEAPON_NAMES

Trait = Literal[
    "ammo choice", "area", "burn", "clumsy", "crewed", "critical", "destructive", "elegant", "focused", "fog", "gas",
    "grenade", "heavy", "ignores saves", "indirect fire", "knock back", "launcher", "limited supply", "lock on",
    "melee", "minimum range", "overheat", "piercing", "pin-point", "pistol", "shock", "shrapnel",
    "snap shot", "sniping", "stream", "stun", "tank killer", "team", "weak",
]  # fmt: skip
Mount = Literal["turret", "coaxial", "front", "shoulder", "arm", "sidecar"]

ARCS: dict[Mount, tuple[float, float]] = {
    "front": (-22.5, 22.5),
    "shoulder": (-22.5, 22.5),
    "arm": (-45, 45),
    "sidecar": (-90, 0),
}
"""The limits of each mount's arc, in degrees to the left of the heading (page 50). A sidecar is on the right."""
SUPPLY = 2


class Weapon(NamedEntry):
    range: Annotated[float, Field(ge=0, le=200)] = 0
    shots: Annotated[int, Field(ge=0, le=12)] = 1
    damage: Annotated[int, Field(ge=0, le=100)] = 0
    dice: Annotated[int, Field(ge=1, le=6)] = 1
    dice_on_vehicles: Annotated[int, Field(ge=0, le=6)] = 0
    is_harmless: bool = False
    supply: Annotated[int, Field(ge=1, le=99)] = SUPPLY
    """How often it can be fired in a battle, if it has few shots."""
    traits: tuple[Trait, ...] = ()
    shells: tuple["Weapon", ...] = ()
    points: int = 0
    sign: str = ""

    def has(self, *traits: Trait) -> bool:
        """Return whether it has any of those traits."""
        return any(trait in self.traits for trait in traits)

    @property
    def is_a_rifle(self) -> bool:
        return bool(self.range) and not self.has("pistol", "grenade", "team", "crewed")

    @property
    def is_only_for_vehicles(self) -> bool:
        return self.has("lock on", "tank killer")

    @property
    def summary(self) -> str:
        dice = f" x{self.dice}" if self.dice > 1 else ""
        damage = "no damage" if self.is_harmless else f"damage {self.damage}{dice}"
        shots = f"{self.shots} shots" if self.shots > 1 else f"{self.shots} shot"
        reach = [inches(self.range), shots] if self.range > 0 else []
        return ", ".join([*reach, damage, *(trait for trait in self.traits if trait != "grenade")])


WEAPONS = Catalogue("weapon", entries_of(Weapon, read_data(__package__, "weapons.toml")), WEAPON_NAMES)
BARE_HANDS = Weapon(name="bare hands")


@dataclass(frozen=True)
class Arm:
    """One way to use a weapon: with one of its shells, or one of the grenades that it can launch."""

    weapon: Weapon
    slot: int = 0
    """The weapon's index in the figure's list."""
    mount: Mount = "turret"

    @property
    def name(self) -> str:
        return self.weapon.name if self.mount == "turret" else f"{self.weapon.name} ({self.mount})"

    @property
    def is_thrown(self) -> bool:
        return self.weapon.has("grenade") and not self.weapon.has("launcher")

    @property
    def is_limited(self) -> bool:
        return self.weapon.has("limited supply", "stream")

    def bears_on(self, bearing: float) -> bool:
        right, left = ARCS.get(self.mount, (-180, 180))
        return right - 1e-6 <= bearing <= left + 1e-6


def mounted(entry: str) -> tuple[Weapon, Mount]:
    """Read a name such as "Light machine gun (front)", or "Front mount: Light machine gun"."""
    name, _, mount = entry.partition("(")
    if match := re.fullmatch(r"\s*(\w+) mount:(.*)", entry, re.IGNORECASE):
        mount, name = match.groups()
    mount, mounts = mount.strip(" )").lower() or "turret", get_args(Mount)
    if mount not in mounts:
        raise InputError(f"unknown mount {mount[:40]!r}; {suggestion(mount[:40], mounts)}")
    return WEAPONS[name.strip()], mounts[mounts.index(mount)]


def arms_of(entries: Sequence[str], own: Sequence[Weapon] = ()) -> Iterator[Arm]:
    """Yield each way to use a figure's weapons. Its `own` weapons, which the book does not list, come last."""
    turret: Mount = "turret"
    carried = [*map(mounted, entries), *((weapon, turret) for weapon in own)]
    grenades = [weapon for weapon, _ in carried if weapon.has("grenade")] or [WEAPONS["Frag grenade"]]
    for slot, (weapon, mount) in enumerate(carried):
        loads = grenades if weapon.has("launcher") else (weapon.shells if weapon.has("ammo choice") else ())
        yield from (Arm(_loaded(weapon, load), slot, mount) for load in loads)
        if not loads:
            yield Arm(weapon, slot, mount)


def _loaded(weapon: Weapon, load: Weapon) -> Weapon:
    name = f"{weapon.name}, {load.name.removesuffix(' grenade').lower() if load.has('grenade') else load.name}"
    return load.model_copy(update={"name": name, "range": weapon.range, "traits": (*weapon.traits, *load.traits)})
