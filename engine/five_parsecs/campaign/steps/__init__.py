"""The steps of a campaign turn."""
