"""Arguments that are lists of ids."""

from collections.abc import Iterable


def listed_ids(ids: Iterable[str]) -> list[str]:
    """A lone id passes a type checker as such a list, and must not be taken letter by letter."""
    return [ids] if isinstance(ids, str) else list(ids)
