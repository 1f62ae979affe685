"""The parts that FUBAR and Tactics share: units, their moves, and how the player is shown them."""
