"""Made-up tables, and the timing of the work that a player waits for."""
