"""Everything between battles: the set-up, the collection, layouts and health."""
