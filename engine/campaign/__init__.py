"""The parts of a campaign that every game shares. A campaign runs on the same asks, facts and log as a battle."""
