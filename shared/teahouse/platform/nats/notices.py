"""The notices that tables send."""

from teahouse.internal.v1.notices_pb2 import ArchivePart, Notice

NOTICE_FORMAT_VERSION = 1
NEWS_FORMAT_VERSION = 1


def read_notice(data: bytes) -> Notice:
    """Raises for a notice from a later release, which then stays in NATS for a newer replica."""
    notice = Notice.FromString(data)
    if notice.format_version != NOTICE_FORMAT_VERSION:
        raise ValueError(f"this release can't read notices of format {notice.format_version}")
    return notice


def part_notice(part: ArchivePart) -> Notice:
    """The part is numbered 2 with no table, so an older replica finds it early and leaves it."""
    return Notice(format_version=NOTICE_FORMAT_VERSION, number=2, archive_part=part)


def message_id(notice: Notice) -> str:
    """The id by which NATS drops a duplicate of the notice."""
    if notice.HasField("archive_part"):
        part = notice.archive_part
        return f"{part.round_id}-{part.digest}-{part.position}"
    return f"{notice.table_id}-{notice.number}"
