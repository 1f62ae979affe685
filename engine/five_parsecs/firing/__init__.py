"""Works out sight, cover, hit numbers and odds."""
