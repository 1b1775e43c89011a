import os
import subprocess
import sysconfig
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from heatledger import Campaign
from tests.support.table import Table

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_ambient_campaign(monkeypatch, tmp_path_factory):
    for name in [name for name in os.environ if name.startswith("HEATLEDGER_")]:
        if not name.startswith("HEATLEDGER_TEST"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HEATLEDGER_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def campaign(tmp_path):
    """A new campaign, the only one in `tmp_path`."""
    with Campaign.new(tmp_path / "test.campaign", title="Test") as campaign:
        yield campaign


@pytest.fixture
def table(campaign):
    return Table(campaign)


@pytest.fixture
def heatledger(tmp_path):
    """Runs the installed command in `tmp_path`, and checks its exit status."""
    program = Path(sysconfig.get_path("scripts"), "heatledger")

    def run(*words, status=0, input=None, env=None):
        done = subprocess.run(
            [program, *map(str, words)],
            cwd=tmp_path,
            input=input,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
