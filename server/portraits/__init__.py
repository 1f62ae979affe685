"""The player's own photos of miniatures and of campaigns' characters."""
