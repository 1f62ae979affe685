"""Resolves shots, Brawls and damage."""
