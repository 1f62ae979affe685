"""Unit Training and Expertise, and the kinds of vehicle."""

from typing import Literal, NamedTuple

Level = Literal["green", "seasoned", "veteran", "elite"]
Chassis = Literal["none", "tracked", "wheeled", "walker", "hover", "flyer"]
Weight = Literal["light", "heavy"]


class Training(NamedTuple):
    activation: int
    expertise: int
    suppression_limit: int
    command_points: int


LEVELS: dict[Level, Training] = {
    "green": Training(5, 6, 1, 1),
    "seasoned": Training(4, 5, 2, 2),
    "veteran": Training(3, 4, 3, 2),
    "elite": Training(2, 4, 4, 3),
}


class Handling(NamedTuple):
    speed: float
    turning: float
    """The least distance between two turns of 45 degrees."""


HANDLING: dict[Chassis, dict[Weight, Handling]] = {
    "none": {"heavy": Handling(6, 0), "light": Handling(6, 0)},
    "tracked": {"heavy": Handling(10, 3), "light": Handling(14, 2)},
    "wheeled": {"heavy": Handling(14, 3), "light": Handling(18, 2)},
    "walker": {"heavy": Handling(10, 0), "light": Handling(16, 0)},
    "hover": {"heavy": Handling(14, 4), "light": Handling(20, 2)},
    "flyer": {"heavy": Handling(14, 4), "light": Handling(20, 2)},
}
CLIMBS: dict[Weight, float] = {"heavy": 4, "light": 8}
