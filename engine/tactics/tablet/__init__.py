"""The tablet's displays and forms for Tactics."""
