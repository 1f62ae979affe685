"""Our own AI for solo play, since the book has none."""
