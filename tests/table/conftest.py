import pytest

from teahouse.platform.telemetry import metrics


@pytest.fixture
def no_fault_is_survived():
    """The runtime outlives a fault in the rules, which a test must not."""

    def faults():
        return metrics.RULES_FAULTS.collect()[0].samples[0].value

    before = faults()
    yield
    assert faults() == before
