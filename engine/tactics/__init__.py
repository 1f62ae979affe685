"""Five Parsecs From Home: Tactics. Page numbers are its rulebook's."""
