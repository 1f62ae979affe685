"""Who is fighting, and with what."""
