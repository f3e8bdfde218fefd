"""The notices that tables send."""

from teahouse.internal.v1.notices_pb2 import ArchivePart, Notice

NOTICE_FORMAT_VERSION = 1
NEWS_FORMAT_VERSION = 1


def read_notice(data: bytes) -> Notice:
    """Raises for one from a later release, which so stays in the stream for a newer replica."""
    notice = Notice.FromString(data)
    if notice.format_version != NOTICE_FORMAT_VERSION:
        raise ValueError(f"this release can't read notices of format {notice.format_version}")
    return notice


def part_notice(part: ArchivePart) -> Notice:
    """The second notice of no table, which a replica that knows no parts leaves in the stream."""
    return Notice(format_version=NOTICE_FORMAT_VERSION, number=2, archive_part=part)


def message_id(notice: Notice) -> str:
    """By which NATS drops a repeat."""
    if notice.HasField("archive_part"):
        part = notice.archive_part
        return f"{part.round_id}-{part.digest}-{part.position}"
    return f"{notice.table_id}-{notice.number}"
