"""A table's own time, which no machine's wall clock can disturb."""
