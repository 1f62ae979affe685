"""What a viewer sees of a target. It is worked out once here, and each game reads it by its own book."""
