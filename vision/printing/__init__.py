"""Chooses codes, and prints them on strips and cards in a PDF. Lengths are in mm."""
