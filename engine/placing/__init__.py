"""Choosing where a figure should go, by named scores that double as the reasons."""
