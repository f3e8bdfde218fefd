"""Friends gathering at a table of their own, until it starts."""
