"""The order of play."""


def seats_from(first: int, seats: int) -> list[int]:
    """Once round the table. `first` may be one past the last seat."""
    return [*range(first, seats), *range(first)]
