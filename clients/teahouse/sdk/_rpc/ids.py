"""Ids in requests."""

import uuid
from collections.abc import Iterable


def new_request_id() -> str:
    return uuid.uuid4().hex


def listed_ids(ids: Iterable[str]) -> list[str]:
    """Takes a lone id as a list of one, where it would otherwise be read letter by letter."""
    return [ids] if isinstance(ids, str) else list(ids)
