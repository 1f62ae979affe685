"""The book's optional rules, and our readings of it."""

from typing import Literal

from engine.play.settings import fields_in_group, rare_fields_in_group
from engine.squads.options import SquadOptions, play_option

Style = Literal["house", "simple"]

_house = fields_in_group("The house scenario and AI")
_commanders, _reading = map(rare_fields_in_group, ("Commanders", "Readings"))


class Options(SquadOptions):
    declare_first: bool = play_option(
        False, "Declare before measuring", "As the book has it. Ranges and odds are hidden until you have chosen."
    )
    hits: Literal["suppress first", "ask me"] = play_option(
        "suppress first", "Unsaved hits", "Whether you pick how many of your figures are suppressed and how many lost."
    )
    free_for_all: bool = play_option(
        False, "Every army for itself", "With three or four. Otherwise Green is with Blue, and Gold with Red."
    )

    turns: int = _house(6, "Rounds", ge=1, le=50)
    initiative_bonus: int = _house(0, "Added to Blue's initiative", "For a scenario of your own.", ge=-3, le=3)
    enemy_points: int = _house(
        0, "Enemy points, in % above yours", "For an army that is rolled to match.", step=5, ge=-50, le=200
    )
    enemy_style: Style = _house("house", "The enemy's AI", "The simple one walks at you and shoots.")
    advice_style: Style = _house("house", "The AI that advises you")

    rerolls: Literal["failed tests", "every roll"] = _commanders(
        "failed tests", "Offer a re-roll after", "While you have a Command Point."
    )
    plot_armour: Literal["none", "6+", "5+", "4+"] = _commanders(
        "none", "Plot armour", "A character always saves on this number or better."
    )
    command_refreshes: bool = _commanders(False, "Command Points come back each round")

    best_cover_only: bool = _reading(False, "Only the best piece of cover counts", "Otherwise they add up.")
    fire_at_those_seen: bool = _reading(
        False, "Fire at the few figures in sight", "Otherwise half of a unit must be in sight."
    )
    tight_cohesion: bool = _reading(
        False, 'Every figure must be within 3" of every other', "Otherwise each need only be near one other."
    )
    light_cannon_ignores_cover: bool = _reading(True, "A light cannon ignores cover")
    collisions: bool = _reading(True, "Collisions do damage", "Otherwise a vehicle just halts.")
