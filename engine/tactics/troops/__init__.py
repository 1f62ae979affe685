"""Profiles, weapons and units."""
