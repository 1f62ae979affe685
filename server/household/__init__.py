"""Who may come in, and how they find the way."""
