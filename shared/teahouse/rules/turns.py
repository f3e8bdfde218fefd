"""The order of play."""


def seats_from(first: int, seats: int) -> list[int]:
    """Every seat once, in the order of play from `first`, which may be one past the last seat."""
    return [*range(first, seats), *range(first)]
