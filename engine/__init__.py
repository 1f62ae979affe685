"""The games: geometry, the record of play and the rule sets. No I/O, no clock, no camera."""
