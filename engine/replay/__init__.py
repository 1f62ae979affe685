"""Turns a battle's log into the steps of a replay, and sums them up. Nothing here knows a game."""
