"""The book's optional rules and difficulty settings, and our readings of it."""

from engine.play.settings import rare_fields_in_group
from engine.squads.options import SquadOptions, play_option

_optional, _difficulty, _reading = map(rare_fields_in_group, ("Optional rules", "Difficulty", "Readings"))


class Options(SquadOptions):
    minutes: int = play_option(18, "Minutes on the Clock", "18 minutes last five or six rounds.", ge=1, le=120)

    overwatch: bool = _optional(True, "Overwatch", "The enemy's weapon teams and snipers use it even so.")
    strict_overwatch: bool = _optional(False, "Strict Overwatch", "Only for a unit that has not moved.")
    skulk: bool = _optional(True, "Skulk")
    fall_back: bool = _optional(True, "Fall Back")
    retreat: bool = _optional(False, "Retreat", "In place of a Morale test.")
    individual_actions: bool = _optional(False, "Individual actions", "Each figure of a squad picks its own.")
    facing: bool = _optional(False, "Tactical deployments", "Your infantry see only their front 90 degrees.")
    stray_shells: bool = _optional(False, "It has to land somewhere", "An Area shot that misses scatters.")
    observe_per_target: bool = _optional(False, "Observe per target")
    half_scale: bool = _optional(False, "Half scale", "Ranges, moves and the distances in the rules are halved.")
    battle_plan: bool = _optional(False, "Battle Plan", "The enemy gets a surprise in each even round.")

    enemy_points: int = _difficulty(
        0, "Enemy points, in % above yours", "For a force matched by points.", step=5, ge=-50, le=200
    )
    ladder: bool = _difficulty(False, "Ladder", "That goes up 5 when you win, and down 5 when you lose.")
    extra_units: int = _difficulty(0, "Added to your unit count", "For a random enemy force.", ge=-1, le=2)
    morale_cap: bool = _difficulty(False, "The enemy fails one Morale test a round at most")
    six_figure_squads: bool = _difficulty(False, "Enemy squads have six figures")
    heroic_activation: bool = _difficulty(
        False, "Heroic Activation", "One of your individuals acts once more each round."
    )
    free_targeting: bool = _difficulty(False, "Free Targeting", "You fire at any unit in sight.")

    close_walls: bool = _reading(
        False, 'A wall is cover only within 1"', 'The book says 3" on page 31, and 1" on pages 32 and 34.'
    )
    centre_line_blocks: bool = _reading(
        True, "Any figure on the centre line blocks sight", "Otherwise one clear line will do."
    )
    deflection: bool = _reading(
        True, "Scatter deflects a natural 6", "As on page 31. It makes a barrel better than a wall."
    )
    flat_range: bool = _reading(False, "Range ignores a difference in height")
    spread_out: bool = _reading(False, "The enemy passes over an objective that it already holds")
    misprints: bool = _reading(
        False, "Ystrik Toughness and the CIM-L's Kill Points are as printed", "For units mustered from now on."
    )

    @property
    def scale(self) -> float:
        return 0.5 if self.half_scale else 1
