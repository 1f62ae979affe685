"""The scenarios, their objectives, and who wins them."""
