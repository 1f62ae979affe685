"""Says which tags cannot be read, and why. It is slow, so it runs only when asked and never as part of a scan."""
