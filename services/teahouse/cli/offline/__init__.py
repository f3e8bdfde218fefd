"""The commands that need no hall."""
