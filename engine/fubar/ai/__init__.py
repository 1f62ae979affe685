"""The house AI. The book has none."""
