import os
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import uuid4

import pytest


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


@pytest.fixture
def path(campaign):
    """A closed campaign file of 40 entries, some of them longer than a page."""
    campaign.batch(f"note {number} {'x' * (number % 5) ** 7}" for number in range(2, 41))
    campaign.close()
    return campaign.history.store.path
