"""What the player can look at and fill in."""
