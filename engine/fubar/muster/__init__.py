"""Setting up, and the house scenario."""
