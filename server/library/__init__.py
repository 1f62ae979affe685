"""What the library page and the player ask of the server."""
