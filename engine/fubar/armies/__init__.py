"""The rosters, the points formula and the player's own armies."""
