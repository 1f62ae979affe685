"""The two sides of a battle, and the words for each of them and for each result."""

from engine.table.pieces import Side

SIDES: tuple[Side, Side] = "player", "enemy"
RESULTS = {"player": "You win.", "enemy": "The enemy wins.", "draw": "It is a draw."}


def other(side: Side) -> Side:
    return "enemy" if side == "player" else "player"


def whose(side: Side) -> str:
    return "your" if side == "player" else "the enemy's"
