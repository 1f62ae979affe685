"""Getting two sides onto the table."""
