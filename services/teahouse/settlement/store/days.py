"""Days and weeks, in UTC, counted from 1970. A week starts on Monday."""

from teahouse.platform.base.clock import DAY_MS, now_ms

ALL_TIME = 0  # This stands for all time where a week's number is expected.
_DAYS_FROM_MONDAY = 3  # 1970 began on a Thursday


def today() -> int:
    return now_ms() // DAY_MS


def week_of(time_ms: int) -> int:
    return (time_ms // DAY_MS + _DAYS_FROM_MONDAY) // 7


def this_week() -> int:
    return week_of(now_ms())


def oldest_kept_week() -> int:
    return this_week() - 1


def week_start_ms(week: int) -> int:
    return (7 * week - _DAYS_FROM_MONDAY) * DAY_MS
