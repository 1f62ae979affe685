"""What the games of squads and vehicles have in common: units, their moves, and showing those to the player."""
