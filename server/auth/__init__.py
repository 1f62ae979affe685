"""Pairing, paired devices, and who may see what."""
