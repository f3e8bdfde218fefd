import pytest

from teahouse.cli.base.catalog import find_service, service_names
from teahouse.platform.base.errors import StartupError
from teahouse.platform.process import configure


def services(*names):
    return {name: find_service(name) for name in names}


def test_one_error_names_each_wrong_variable_of_every_service_once(monkeypatch):
    wrong = [
        "DRAIN_SECONDS",
        "HURRY",
        "PICTURES_DIR",
        "DATABASE_POOL_SIZE",
        "GUESTS",
        "RELIEF_GOLD",
    ]
    for name in wrong:
        monkeypatch.setenv(f"TEAHOUSE_{name}", "nonsense")
    with pytest.raises(StartupError) as refused:
        configure(services(*service_names()))
    named = [fault.partition(":")[0] for fault in str(refused.value).split("; ")]
    assert sorted(named) == sorted(f"TEAHOUSE_{name}" for name in wrong)


def test_a_service_does_not_read_the_variables_of_another(monkeypatch):
    monkeypatch.setenv("TEAHOUSE_MIN_BUILDS", "nonsense")
    configure(services("settlement", "dice"))
    with pytest.raises(StartupError, match=r"^TEAHOUSE_MIN_BUILDS must be JSON, such as"):
        configure(services("matchmaking"))
