"""The overlays and forms that the tablet shows during a battle."""
