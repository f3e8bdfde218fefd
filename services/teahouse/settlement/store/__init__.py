"""Settlement's tables, and the ways of reading and writing them that all its other parts use."""
