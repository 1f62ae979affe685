"""What any game's campaign is made of. It runs on the same asks, facts and log as a battle."""
