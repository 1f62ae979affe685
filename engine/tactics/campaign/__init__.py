"""The campaign: a roster, its Campaign Points, the story, and the operational system."""
