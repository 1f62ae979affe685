"""The miniatures, terrain and layouts that the player owns, with rosters and printing."""
