"""The campaign: a crew, and all that happens between its battles (pages 23 to 57)."""
