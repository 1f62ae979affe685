"""Recorded battles, and all that is made of them."""
