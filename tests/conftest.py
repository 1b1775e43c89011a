import gc
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import pygal
import pytest
from hypothesis import HealthCheck, settings

from heatledger import Campaign, Export, Verify
from tests.support.forked import run_forked
from tests.support.repository import ROOT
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
# pygal adds an import hook of an older sort, on which pytest's own importing fails.
sys.meta_path[:] = [each for each in sys.meta_path if not isinstance(each, pygal.PluginImportFixer)]
# Or each command that a test starts would compile the program again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A background job ignores Ctrl-C, and so would the processes that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)
# On a disk, the tests would spend much of their time waiting for commits to be synced.
MEMORY = "/dev/shm"
if "TMPDIR" not in os.environ and os.access(MEMORY, os.W_OK):  # noqa: SIM102
    if shutil.disk_usage(MEMORY).free > 2**31:
        os.environ["TMPDIR"] = tempfile.tempdir = MEMORY


def pytest_collection_finish():
    """Or the collector would go through every test and model again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def no_real_state_folder(tmp_path_factory):
    """For fixtures that outlive one test."""
    os.environ["HEATLEDGER_STATE"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(autouse=True)
def no_ambient_campaign(monkeypatch):
    for name in [name for name in os.environ if name.startswith("HEATLEDGER_")]:
        if not name.startswith("HEATLEDGER_TEST"):
            monkeypatch.delenv(name)
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as state:
        monkeypatch.setenv("HEATLEDGER_CACHE", cache)
        monkeypatch.setenv("HEATLEDGER_STATE", state)
        yield


@pytest.fixture
def campaign(tmp_path):
    """A new campaign, the only one in `tmp_path`."""
    with Campaign.new(tmp_path / "test.campaign", title="Test") as campaign:
        yield campaign


@pytest.fixture
def table(campaign):
    return Table(campaign)


@pytest.fixture
def grid_table(table):
    """Entries 2 and 3 add Nyx and Door."""
    table.play("""
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --public
        grid device Door --firewall d4 --public
    """)
    return table


@pytest.fixture
def night(table):
    table.play((ROOT / "tests/support/night.play").read_text("utf-8"))
    return table.campaign


@pytest.fixture
def export(campaign):
    return lambda format, **options: campaign.ask(Export(format=format, **options)).text


@pytest.fixture
def verified(campaign):
    """Whatever the test does, `verify` must pass after it."""
    yield
    campaign.ask(Verify())


@pytest.fixture
def heatledger(tmp_path):
    """Runs the command in `tmp_path`, and checks its exit status.

    With an `env`, even an empty one, it is the installed program in a new interpreter.
    """
    program = Path(sysconfig.get_path("scripts"), "heatledger")

    def run(*words, status=0, input=None, env=None):
        words, how = [*map(str, words)], {"cwd": tmp_path, "input": input, "timeout": 120}
        if env is None:
            done = run_forked(words, **how)
        else:
            how |= {"env": os.environ | env, "capture_output": True, "encoding": "utf-8"}
            done = subprocess.run([program, *words], **how)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@contextmanager
def _new_database():
    server = os.environ.get("HEATLEDGER_TEST_POSTGRES")
    if not server:
        give_up = (
            pytest.fail if os.environ.get("HEATLEDGER_TEST_EVERYTHING") == "1" else pytest.skip
        )
        give_up("HEATLEDGER_TEST_POSTGRES is not set; run the tests through .ci/postgres")
    import psycopg

    name = f"test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}", query="").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def database():
    with _new_database() as url:
        yield url


@pytest.fixture
def empty_database():
    with _new_database() as url:
        yield url


@pytest.fixture
def url(database):
    """Where a PostgreSQL campaign can be created."""
    return f"{database}?campaign={uuid4().hex}"


@pytest.fixture(params=["file", "postgres"])
def location(request, tmp_path):
    """Where a campaign can be created, on each kind of store."""
    if request.param == "file":
        return str(tmp_path / "new.campaign")
    return request.getfixturevalue("url")
