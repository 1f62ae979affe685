"""From frame to frame: what has changed, and what that means for each piece."""
