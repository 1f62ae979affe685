"""Draws a table as an overhead camera would see it, for the demo and for tests with known truth."""
