"""Loads the enemy types, and builds their forces (pages 47 to 49)."""

from collections.abc import Iterator
from typing import Annotated, Any

from engine.five_parsecs.figures.profile import AiType, Sheet, figure_fields
from engine.five_parsecs.options import Options
from engine.play.asks import Procedure, Roll
from engine.play.catalogue import D100Row, D100Table, entries_of, read_data
from engine.play.forms import form_field
from engine.table.records import AnyCase, Name

BOSS_TOUGHNESS = 4
BOSS_BACKUP = "hand gun"
NONE = "none"
RANKS = "Boss", "Lieutenant"


class Opposition(D100Row):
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

    def ready_made(self) -> Sheet:
        """Return the fields of one of its ordinary troopers."""
        scores = self.model_dump(include={"speed", "combat_skill", "toughness", "ai"})
        return scores | figure_fields(name=self.each, weapons=self._in_full([self.weapon]))

    def force(self, count: int, options: Options) -> Iterator[Sheet]:
        """Yield each figure's fields. The first is the Boss and the last the specialist, so a lone figure is both."""
        for number in range(1, count + 1):
            fields, weapons, roles = self.ready_made(), [self.weapon], []
            if number == count and self.specialist != NONE:
                weapons, roles = [self.specialist], [self.specialist]
            if number == 1 and self.has_a_boss:
                fields |= figure_fields(combat_skill=self.combat_skill + 1, toughness=self.boss_toughness, leader=True)
                weapons = list(dict.fromkeys([*weapons, BOSS_BACKUP]))
                roles.insert(0, "Boss")
            if number == 2 and options.separate_lieutenant:
                fields |= figure_fields(combat_skill=self.combat_skill + 1)
                roles.insert(0, "Lieutenant")
            title = next((role if role in RANKS else "specialist" for role in roles), number)
            name = f"{self.each} {title}"
            yield fields | figure_fields(name=name, weapons=self._in_full(weapons), role=", ".join(roles))

    def _in_full(self, weapons: list[str]) -> list[str | dict[str, Any]]:
        return [self.own_weapons.get(name, name) for name in weapons]

    def roll_numbers(self, options: Options) -> Procedure[int]:
        dice = yield from Roll(key="numbers", prompt="How many of them are there?", count=2)
        difficulty = (1 if options.more_enemies else 0) - (1 if options.fewer_enemies else 0)
        return max(1, max(dice) + self.numbers + difficulty)


OPPOSITIONS = D100Table("opposition", entries_of(Opposition, read_data(__package__, "oppositions.toml")))
