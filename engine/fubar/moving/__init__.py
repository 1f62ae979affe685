"""How infantry and vehicles get about."""
