from teahouse.platform.base.rate_limit import RateLimit
from teahouse.rules.parsing.errors import Refusal


class Clock:
    ms = 0

    def __call__(self):
        return self.ms * 1_000_000


def wait_ms(limit, key="a"):
    try:
        limit.take(key)
    except Refusal as refusal:
        return int(refusal.parameters["retry_after_ms"])
    return 0


def test_a_burst_is_allowed_and_then_a_steady_rate():
    limit = RateLimit("moves", 10, 3, clock=(clock := Clock()))
    assert [wait_ms(limit) for _ in range(5)] == [0, 0, 0, 100, 100]
    assert wait_ms(limit, "b") == 0
    clock.ms = 99
    assert wait_ms(limit) == 1
    clock.ms = 100
    assert [wait_ms(limit) for _ in range(2)] == [0, 100]
    clock.ms = 60_000
    assert [wait_ms(limit) for _ in range(4)] == [0, 0, 0, 100]


def test_memory_is_bounded_and_a_busy_key_is_not_the_one_forgotten():
    limit = RateLimit("moves", 1, 1, max_keys=10, clock=(clock := Clock()))
    limit.take("a")
    for key in range(100):
        limit.take(key)
        assert wait_ms(limit) == 1000
    assert len(limit) == 10
    clock.ms = 1000
    limit.take("a")
    assert len(limit) == 1
