"""Follows the pieces from frame to frame, by what has changed in the picture."""
