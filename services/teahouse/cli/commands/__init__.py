"""The commands' flags. Each imports its own code when run, so the small ones start quickly."""
