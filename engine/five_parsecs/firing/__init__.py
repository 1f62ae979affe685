"""Who can see and hit whom, and how likely that is."""
