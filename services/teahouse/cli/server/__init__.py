"""The commands that run a hall and look after its data."""
