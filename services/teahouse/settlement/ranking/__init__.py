"""Statistics, skill ratings and leaderboards."""
