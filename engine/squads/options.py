"""The options that both games have."""

from typing import Literal

from engine.play.dice import DiceMode
from engine.play.settings import Settings, fields_in_group

play_option = fields_in_group("Play")


class SquadOptions(Settings):
    player_dice: DiceMode = play_option("rolled for me", "Your dice")
    enemy_dice: DiceMode = play_option("rolled for me", "The enemy's dice")
    opponent: Literal["solo", "both sides"] = play_option("solo", "Who plays", "Both sides: you command the enemy too.")
    orders: Literal["ghosts", "zone"] = play_option(
        "ghosts", "An enemy squad's move", "Show a place for each figure, or one zone to put them in as you like."
    )
