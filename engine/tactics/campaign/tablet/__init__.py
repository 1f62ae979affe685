"""The campaign on the tablet and on paper."""
