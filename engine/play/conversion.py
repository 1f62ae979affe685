"""A character as it passes between one game's campaign and another's."""

from engine.play.wording import listed
from engine.table.records import Frozen


class ConvertedWeapon(Frozen):
    """A weapon in terms that every game can read."""

    name: str
    range: float
    """The range in inches, or 0 for a weapon that is only for close combat."""
    shots: int
    damage: int
    traits: tuple[str, ...]
    """Each game takes those that it knows. Both know "dazzling", for a weapon that stuns and does no harm."""
    uses: int = 0
    """How often it can be used in a battle, or 0 for no limit."""
    is_thrown: bool = False


class ConvertedCharacter(Frozen):
    """A character in terms that every game can read. Its scores do not include the bonuses of any gear."""

    name: str
    campaign: str
    speed: float
    reactions: float
    combat_skill: float
    toughness: float
    savvy: float
    is_military: bool
    weapons: tuple[ConvertedWeapon, ...]
    miniature: str | None = None
    left_behind: tuple[str, ...] = ()
    """The equipment that does not go with it."""

    def arrival(self, words: str) -> str:
        """Write the journal's line for its arrival: these words, and then any equipment that was left behind."""
        return f"{words} Left behind: {listed(self.left_behind)}." if self.left_behind else words
