"""`serve --public-url`, through nginx with HTTPS and the guide's own settings."""

import socket
import ssl
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest
from websockets.sync.client import connect

from heatledger import BadUsage
from heatledger.web.serving.access import LOOPBACK
from heatledger.web.serving.server import origin_of
from tests.heatledger.web.conftest import program
from tests.heatledger.web.served import Served
from tests.support.repository import examples

NAME = "table.example.org"


@contextmanager
def nginx(folder, listening, port):
    """It takes the port that `listening` has kept free."""
    key = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={NAME}"
    key += f" -addext subjectAltName=DNS:{NAME} -keyout key.pem -out cert.pem"
    subprocess.run([program("openssl"), *key.split()], cwd=folder, check=True, capture_output=True)
    guide = examples("remote.md", "nginx")[0]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            access_log access.log;
            server {{
                listen {LOOPBACK}:{listening.getsockname()[1]} ssl;
                ssl_certificate cert.pem; ssl_certificate_key key.pem;
                {guide.replace("8420", str(port))}
            }}
        }}""")
    words = [program("nginx", "/usr/sbin/nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    listening.close()
    with subprocess.Popen(words) as running:
        try:
            while not (folder / "nginx.pid").exists():
                assert running.poll() is None
                time.sleep(0.01)
            yield ssl.create_default_context(cafile=folder / "cert.pem")
        finally:
            running.terminate()


@pytest.mark.parametrize("public_console", [False, True])
def test_through_nginx(campaign, table, tmp_path, public_console, request):
    table.play("seat add Ana\nseat add Max --gm")
    listening = socket.create_server((LOOPBACK, 0))
    request.addfinalizer(listening.close)
    address = listening.getsockname()
    public = f"https://{NAME}:{address[1]}"
    served = Served(tmp_path / "test.campaign", public_url=public, public_console=public_console)
    request.addfinalizer(served.stop)
    links = [str(campaign.run(f"seat link {name}")) for name in ("Ana", "Max")]
    assert all(link.startswith(f"{public}/seat/") for link in links)
    ana, seated_gm = (link.removeprefix(public) for link in links)
    assert "<svg" in served.gm.get("seat?name=Ana").text

    with (
        nginx(tmp_path, listening, served.port) as trust,
        httpx.Client(
            base_url=f"https://{LOOPBACK}:{address[1]}", verify=trust, trust_env=False
        ) as client,
    ):

        def status(path, sent=None, host=NAME, origin=public):
            headers, name = {"Host": host, "Origin": origin}, {"sni_hostname": NAME}
            method = "POST" if sent else "GET"
            return client.request(
                method, path, json=sent, headers=headers, extensions=name
            ).status_code

        for path in (ana, served.access.players_path, "/static/seat.js"):
            assert status(path) == 200
        for path in (served.access.gm_path, seated_gm):
            for host in (NAME, "localhost"):
                assert status(path, host=host) == (200 if public_console else 403)
        assert status(f"{ana}send", {"line": "note No"}, origin=served.origin) == 403
        live, wire = f"wss{public[5:]}{ana}live", socket.create_connection(address)
        with connect(live, sock=wire, ssl=trust, origin=public) as pushed:
            assert status(f"{ana}send", {"line": "note Faraway"}) == 200
            assert any("Faraway" in pushed.recv(30) for _ in range(10))
    assert "/seat/" not in (tmp_path / "access.log").read_text()
    assert served.gm.get("").status_code == 200


def test_a_public_address_is_spelt_as_browsers_do():
    assert origin_of("https://Table.Example.org:443/") == "https://table.example.org"
    assert origin_of("https://example.org:4430") == "https://example.org:4430"
    for bad in ("", "http://example.org", "https://example.org/game", "https://localhost"):
        with pytest.raises(BadUsage):
            origin_of(bad)
