"""Shots, Brawls and what comes of them."""
