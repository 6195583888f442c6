import os
from contextlib import suppress

import psutil
import pytest
from hypothesis import HealthCheck, settings

from policies.model.eks.version import CALENDAR_VARIABLE
from policies.testing.shop import TEST_DATE
from tools.offline import NO_AWS, OUTSIDE_SETTINGS, Pulumi

settings.register_profile(
    "quick", derandomize=True, max_examples=150, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_real_aws(monkeypatch):
    """Whatever the machine is logged in to, a test's own calls can only fail on loopback."""
    for name in [name for name in os.environ if name.startswith(OUTSIDE_SETTINGS)]:
        monkeypatch.delenv(name)
    for name, value in NO_AWS.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(autouse=True)
def fixed_date(monkeypatch):
    monkeypatch.setenv(CALENDAR_VARIABLE, TEST_DATE)


@pytest.fixture(autouse=True)
def no_terminal_width(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)


@pytest.fixture
def pulumi(tmp_path):
    cli = Pulumi(tmp_path)
    yield cli
    # `policy publish` on CLI 3.125 leaves the pack running.
    for process in psutil.process_iter(["environ"]):
        if (process.info["environ"] or {}).get("PULUMI_HOME") == cli.environment["PULUMI_HOME"]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.fixture
def aws(monkeypatch):
    from .fake_ec2 import running_aws

    monkeypatch.setenv("MOTO_EC2_LOAD_DEFAULT_AMIS", "false")
    with running_aws() as running:
        yield running
