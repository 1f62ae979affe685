"""Perspective pictures of the table: what a firer sees, and the preview of a terrain piece."""
