"""The parts of `Client`, one for each service that a player calls."""
