"""The capture loop, what it last saw, photos of the table, and setting the camera up."""
