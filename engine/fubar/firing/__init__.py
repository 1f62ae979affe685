"""Shooting, its odds and its effects."""
