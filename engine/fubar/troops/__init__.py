"""Figures, weapons, skills and units."""
