"""Terrain, sight and cover."""
