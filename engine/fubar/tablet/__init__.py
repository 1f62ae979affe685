"""What the tablet shows, and its forms."""
