"""Ids in requests."""

import uuid
from collections.abc import Iterable


def new_request_id() -> str:
    return uuid.uuid4().hex


def listed_ids(ids: Iterable[str]) -> list[str]:
    """A lone id passes a type checker as such a list, and must not be taken letter by letter."""
    return [ids] if isinstance(ids, str) else list(ids)
