"""A table's state, as the fold of its log, and what it must do next. It is pure: it has no clock,
I/O, logs, metrics or randomness of its own.
"""
