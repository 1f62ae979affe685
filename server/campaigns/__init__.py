"""Campaigns: the ones that are stored, what the tablet can ask of them, and their files."""
