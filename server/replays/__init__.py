"""Recorded battles, and the files that are exported from them."""
