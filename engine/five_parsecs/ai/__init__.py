"""What the solo opponent decides."""
