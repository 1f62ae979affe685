"""The figures' profiles, weapons and items."""
