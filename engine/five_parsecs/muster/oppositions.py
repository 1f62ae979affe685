"""Loads the enemy types, and builds their forces (pages 47 to 49)."""

from collections.abc import Iterator
from typing import Annotated, Any

from engine.five_parsecs.figures.profile import AiType
from engine.five_parsecs.options import Options
from engine.play.asks import Procedure, Roll
from engine.play.catalogue import Chart, Row, entries_of, read_data
from engine.play.forms import form_field
from engine.table.records import AnyCase, Name

BOSS_TOUGHNESS = 4
BOSS_BACKUP = "hand gun"
NONE = "none"


class Opposition(Row):
    name: Name = form_field("", "Name", validate_default=True)
    each: str = form_field("Enemy", "What one is called", min_length=1, max_length=40)
    numbers: int = form_field(0, "Added to their number", ge=-5, le=20)
    morale: int = form_field(2, "Morale", ge=1, le=20)
    speed: int = form_field(4, "Speed", ge=0, le=50)
    combat_skill: int = form_field(0, "Combat Skill", ge=-10, le=50)
    toughness: int = form_field(3, "Toughness", ge=1, le=50)
    ai: Annotated[AiType, AnyCase] = form_field("tactical", "Behaviour")
    weapon: Name = form_field("rifle", "Weapon")
    specialist: Name = form_field(NONE, "The specialist's weapon")
    has_a_boss: bool = form_field(True, "Led by a Boss")
    tough: bool = form_field(False, "Tough", "Worth a bonus XP.")
    own_weapons: dict[str, dict[str, Any]] = {}
    """The full descriptions of its weapons that the player made up, so that its battle needs no library."""

    @property
    def boss_toughness(self) -> int:
        return max(self.toughness, BOSS_TOUGHNESS)

    def _trooper_fields(self) -> dict[str, Any]:
        return self.model_dump(include={"speed", "combat_skill", "toughness", "ai"}) | {"weapons": [self.weapon]}

    def ready_made(self) -> dict[str, Any]:
        """Return the fields of one of its ordinary troopers."""
        return self._trooper_fields() | {"name": self.each, "weapons": [self.own_weapons.get(self.weapon, self.weapon)]}

    def force(self, count: int, options: Options) -> Iterator[dict[str, Any]]:
        """Yield each figure's fields. The first is the Boss and the last the specialist, so a lone figure is both."""
        for number in range(1, count + 1):
            fields, roles = self._trooper_fields(), []
            if number == count and self.specialist != NONE:
                fields["weapons"] = [self.specialist]
                roles.append(self.specialist)
            if number == 1 and self.has_a_boss:
                fields["combat_skill"] += 1
                fields["toughness"] = self.boss_toughness
                fields["weapons"] = list(dict.fromkeys([*fields["weapons"], BOSS_BACKUP]))
                fields["leader"] = True
                roles.insert(0, "Boss")
            if number == 2 and options.separate_lieutenant:
                fields["combat_skill"] += 1
                roles.insert(0, "Lieutenant")
            fields["weapons"] = [self.own_weapons.get(name, name) for name in fields["weapons"]]
            yield fields | {"name": f"{self.each} {number}", "role": ", ".join(roles)}

    def roll_numbers(self, options: Options) -> Procedure[int]:
        dice = yield from Roll(key="numbers", prompt="How many of them are there?", count=2)
        return max(1, max(dice) + self.numbers + options.more_enemies - options.fewer_enemies)


OPPOSITIONS = Chart("opposition", entries_of(Opposition, read_data(__package__, "oppositions.toml")))
