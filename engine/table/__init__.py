"""Pieces, sight and routes in 2.5D. Lengths are inches, and nothing here knows a rule set."""
