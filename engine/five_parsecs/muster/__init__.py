"""Gets both sides onto the table."""
