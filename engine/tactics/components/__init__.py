"""The scenario components: what lies on the table, and what a figure can be asked to try."""
