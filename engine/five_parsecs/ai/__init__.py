"""The solo opponent's decisions."""
