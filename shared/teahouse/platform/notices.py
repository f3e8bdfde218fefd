"""Reads the notices that tables send."""

from teahouse.internal.v1.notices_pb2 import Notice

NOTICE_FORMAT_VERSION = 1
NEWS_FORMAT_VERSION = 1


def read_notice(data: bytes) -> Notice:
    """Raises for one from a later release, which so stays in the stream for a newer replica."""
    notice = Notice.FromString(data)
    if notice.format_version != NOTICE_FORMAT_VERSION:
        raise ValueError(f"this release can't read notices of format {notice.format_version}")
    return notice
