"""A record, told as a story. Nothing here knows a game."""
