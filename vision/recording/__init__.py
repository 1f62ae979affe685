"""The camera's recent frames, cropped to the table, for a report of a fault."""
