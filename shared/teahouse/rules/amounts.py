"""Ranges of amounts, in the moves that a game offers."""


def some_amounts(least: int, most: int) -> list[int]:
    """Both ends of a range and two amounts between them, for a game's `offered_moves`."""
    return sorted({least, min(least + 1, most), (least + most) // 2, most})
