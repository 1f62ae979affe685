"""Asks, facts and the log: how any game is played, saved and replayed."""
