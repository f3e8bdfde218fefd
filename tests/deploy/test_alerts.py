from pathlib import Path

import pytest
import yaml

from tests.deploy.manifests import MONITORING
from tests.deploy.tools import DEPLOY, run

pytestmark = pytest.mark.deploy

RULES = DEPLOY / MONITORING / "alerts.yml"
CASES = Path(__file__).with_name("alerts.yml")


def test_promtool_accepts_the_rules():
    run("promtool", "check", "rules", "--lint-fatal", RULES)


def test_the_alerts_fire_when_they_should_and_only_then():
    run("promtool", "test", "rules", CASES)


def test_every_alert_is_seen_both_firing_and_quiet():
    [group] = yaml.safe_load(RULES.read_text())["groups"]
    alerts = {rule["alert"] for rule in group["rules"] if "alert" in rule}
    tests = yaml.safe_load(CASES.read_text())["tests"]
    cases = [case for test in tests for case in test["alert_rule_test"]]
    assert {case["alertname"] for case in cases if "exp_alerts" in case} == alerts
    assert {case["alertname"] for case in cases if "exp_alerts" not in case} == alerts
