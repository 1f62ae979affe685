"""The battle in play: its commands, keeping it in step with the table, pausing, and its views."""
