"""The movement of infantry and vehicles."""
