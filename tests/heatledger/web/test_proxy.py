"""`serve --public-url`, through nginx with HTTPS and the guide's own settings."""

import json
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from websockets.sync.client import connect

from heatledger import BadUsage
from heatledger.web.serving.access import LOOPBACK
from heatledger.web.serving.listening import origin_of
from tests.heatledger.web.conftest import program
from tests.heatledger.web.served import serve
from tests.support.repository import examples

NAME = "table.example.org"


@contextmanager
def nginx(folder, listening, target):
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
                {guide.replace("http://127.0.0.1:8421", target)}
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


@pytest.fixture
def proxied(table, tmp_path):
    """Starts `serve` behind nginx. Gives its links, and a function that asks from outside."""
    table.play("seat add Ana\nseat add Max --gm")
    with ExitStack() as stack:

        def start(*options):
            free = stack.enter_context(socket.create_server((LOOPBACK, 0)))
            address = free.getsockname()
            public = f"https://{NAME}:{address[1]}"
            server = serve(tmp_path, "--json", "--public-url", public, *options)
            stack.enter_context(server)
            stack.callback(server.kill)
            links = json.loads(server.stdout.readline())
            for name in ("Ana", "Max"):
                links[name] = str(table.campaign.run(f"seat link {name}"))
            trust = stack.enter_context(nginx(tmp_path, free, links["proxy"]))
            client = stack.enter_context(httpx.Client(verify=trust, trust_env=False, timeout=60))

            def status(link, sent=None, host=NAME, origin=public):
                return client.request(
                    "POST" if sent else "GET",
                    httpx.URL(link).copy_with(scheme="https", host=LOOPBACK, port=address[1]),
                    json=sent,
                    headers={"Host": host, "Origin": origin},
                    extensions={"sni_hostname": NAME},
                ).status_code

            def live(link):
                wire = socket.create_connection(address)
                return connect(f"wss{link[5:]}live", sock=wire, ssl=trust, origin=public)

            return links, status, live

        yield start


def local(link, **headers):
    return httpx.get(link, headers=headers, trust_env=False, timeout=60)


def test_through_nginx_only_the_players_get_in(proxied, tmp_path):
    links, status, live = proxied()
    ana, console = links["Ana"], links["console"]
    assert ana.startswith(f"https://{NAME}:") and "<svg" in local(f"{console}seat?name=Ana").text
    for link in (ana, links["players"], "/static/seat.js"):
        assert status(link) == 200
    # The guide's settings pass on no sign of the outside: nginx sends `Host: 127.0.0.1`.
    assert "Host" not in examples("remote.md", "nginx")[0]
    for link in (console, links["start"], links["Max"]):
        assert status(link) == status(link, host="localhost") == 403
    assert status(f"{ana}send", {"line": "note No"}, origin=links["proxy"]) == 403
    with live(ana) as pushed:
        assert status(f"{ana}send", {"line": "note Faraway"}) == 200
        assert any("Faraway" in pushed.recv(30) for _ in range(10))
    assert "/seat/" not in (tmp_path / "access.log").read_text()
    astray = local(console, **{"X-Forwarded-For": "somewhere"})
    assert astray.status_code == 400 and links["proxy"].rpartition(":")[2] in astray.text


def test_the_gm_can_be_let_in_through_nginx(proxied):
    links, status, _ = proxied("--public-console")
    assert status(links["Max"]) == status(f"{links['console']}send", {"line": "note Hi"}) == 200


def test_a_public_address_is_spelt_as_browsers_do():
    assert origin_of("https://Table.Example.org:443/") == "https://table.example.org"
    assert origin_of("https://example.org:4430") == "https://example.org:4430"
    for bad in ("", "http://example.org", "https://example.org/game"):
        with pytest.raises(BadUsage):
            origin_of(bad)
