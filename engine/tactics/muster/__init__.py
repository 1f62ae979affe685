"""Forces, their deployment and what they fight for."""
