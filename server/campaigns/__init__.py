"""The stored campaigns, with their commands, views and files."""
