"""The library of stored battles, with its commands and background jobs."""
