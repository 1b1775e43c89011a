import errno
import json
import mimetypes
import signal
import socket
from contextlib import nullcontext
from pathlib import Path

import httpx
import pytest
from starlette.routing import Route
from websockets import ConnectionClosed

from heatledger import BadUsage, Refused, StorageError, web
from heatledger.app.files.state_folder import state_folder
from heatledger.web.gm.console import Console
from heatledger.web.serving.links import Links
from heatledger.web.serving.listening import address_to_share
from heatledger.web.serving.pushing import Pusher
from tests.heatledger.web.served import Served, serve


def console_routes(served, campaign):
    console = Console(campaign, served.access, Pusher(campaign, served.access.links))
    return [route for route in console.routes() if isinstance(route, Route)]


def test_without_the_gms_token_no_page_is_served_and_nothing_is_written(served, campaign):
    body = {"line": "note hello", "seen": served.version()}
    gm, players = served.access.links.tokens.values()
    doors = ["", "/gm", f"/gm/{players}", f"/gm/{gm[:-1]}", f"/gm/{gm}x", "/gm/é", "/static"]
    for route in console_routes(served, campaign):
        for door in [*doors, f"/players/{players}/%2e%2e/%2e%2e/gm", f"/players/{gm}"]:
            method = "POST" if "POST" in route.methods else "GET"
            response = served.stranger.request(
                method, door + route.path, json=body, headers={"Origin": served.origin}
            )
            assert response.status_code in (403, 404, 405), (door, route.path)
            assert gm not in response.text
    assert campaign.get("campaign", "entries") == 1
    assert served.gm.post("send", json=body).status_code == 200


def test_the_players_link_opens_the_screen_and_nothing_else(served, campaign):
    path, origin = served.access.players_path, {"Origin": served.origin}
    assert served.access.links.tokens["gm"] not in served.screen().text
    assert served.stranger.post(path, headers=origin).status_code == 405
    for route in console_routes(served, campaign)[1:]:
        assert served.stranger.get(path + route.path[1:]).status_code == 404


@pytest.mark.parametrize("host", ["table.example", "127.0.0.1.example", "localhost.example:80"])
def test_another_host_name_is_turned_away(served, host):
    assert served.gm.get("", headers={"Host": host}).status_code == 400
    assert served.gm.get(
        "",
        headers={"Host": f"localhost:{served.port}", "Origin": f"http://localhost:{served.port}"},
    ).is_success


@pytest.mark.parametrize("origin", [None, "null", "http://table.example", "http://127.0.0.1:1"])
def test_a_write_must_come_from_our_own_page(served, campaign, origin):
    response = served.stranger.post(
        served.access.gm_path + "send",
        json={"line": "note hello", "seen": served.version()},
        headers={"Origin": origin} if origin else {},
    )
    assert response.status_code == 403
    assert campaign.get("campaign", "entries") == 1


def test_every_response_carries_the_policy(served):
    for response in (served.gm.get(""), served.screen(), served.stranger.get("/nowhere")):
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["Cache-Control"] == "no-store"


def test_unreadable_and_oversized_requests_are_refused(served):
    assert served.gm.post("send", content=b"{").status_code == 400
    assert served.gm.post("send", json={"entered": {"name": 3}}).status_code == 400
    assert "longer than" in served.send("note " + "x" * 300_000).text


def test_nothing_is_pushed_without_a_link_or_to_a_foreign_page(served):
    gm = served.access.gm_path
    for path, origin in (("/gm/x/", None), ("/static/", None), (gm, "http://table.example")):
        with served.live(path, origin) as live, pytest.raises(ConnectionClosed, match="4403"):
            live.recv(60)


def test_links_last_until_they_are_withdrawn_and_only_their_owner_can_read_them(campaign):
    first = dict(Links.of_campaign(campaign, 8420).tokens)
    assert Links.of_campaign(campaign, 8420).tokens == first
    assert not {*Links.of_campaign(campaign, 8421).tokens.values()} & {*first.values()}
    Links.of_campaign(campaign, 8420).renew("players")
    later = Links.of_campaign(campaign, 8420).tokens
    assert later["gm"] == first["gm"] and later["players"] != first["players"]
    assert {file.stat().st_mode & 0o777 for file in state_folder().glob("links/*/*")} == {0o600}


def test_the_gms_link_cannot_be_worked_out_from_a_copy(campaign, monkeypatch, tmp_path):
    here = Links.of_campaign(campaign, 8420).tokens
    monkeypatch.setenv("HEATLEDGER_STATE", str(tmp_path / "elsewhere"))
    there = Links.of_campaign(campaign, 8420).tokens
    assert here["gm"] != there["gm"] and here["players"] == there["players"]


def test_a_withdrawal_that_cannot_be_kept_says_so(campaign):
    (state_folder() / "links").write_text("in the way")
    links = Links.of_campaign(campaign, 8420)
    with pytest.raises(StorageError, match="not withdrawn"):
        links.renew("gm")


def test_the_pages_files_have_their_types_whatever_the_registry_says(campaign, monkeypatch):
    mimetypes.init()
    files = sorted((Path(web.__file__).parent / "static").iterdir())
    for file in files:
        monkeypatch.setitem(mimetypes.types_map, file.suffix, "text/plain")
    assert mimetypes.guess_type("console.js")[0] == "text/plain"
    served = Served(campaign.history.store.path)
    try:
        types = {served.stranger.get(f"/static/{f.name}").headers["Content-Type"] for f in files}
    finally:
        served.stop()
    assert {each.split(";")[0] for each in types} == {
        "text/javascript",
        "text/css",
        "image/svg+xml",
    }


@pytest.fixture
def route(monkeypatch):
    """Stands in for the system's routes. `address` is that of the default route, if any."""

    class Socket(nullcontext):
        address = None

        def __init__(self, *_):
            super().__init__(self)

        def connect(self, _):
            if not self.address:
                raise OSError(errno.ENETUNREACH, "Network is unreachable")

        def getsockname(self):
            return self.address, 50_000

    monkeypatch.setattr(socket, "socket", Socket)
    return Socket


@pytest.mark.parametrize("wifi", ["10.0.0.23", "172.20.10.2", "192.168.178.20"])
def test_sharing_prefers_the_default_route_to_a_virtual_adapter(route, wifi):
    route.address = wifi
    assert address_to_share(None, ["192.168.56.1", "192.168.137.1", "127.0.0.1", wifi]) == wifi


@pytest.mark.parametrize("default", [None, "93.184.0.1"])
def test_sharing_picks_a_private_address_and_never_a_public_one(route, default):
    route.address = default
    assert address_to_share(None, ["192.168.56.1", "93.184.0.1", "10.0.0.2"]) == "10.0.0.2"
    assert address_to_share(None, ["127.0.0.1", "172.17.0.1", "192.168.1.7"]) == "192.168.1.7"
    assert address_to_share("10.0.0.2", ["192.168.1.7", "10.0.0.2"]) == "10.0.0.2"
    with pytest.raises(Refused, match="no address on a local network"):
        address_to_share(None, ["127.0.0.1", "169.254.0.9", "93.184.0.1"])
    with pytest.raises(BadUsage, match="not an address of this machine"):
        address_to_share("0.0.0.0", ["127.0.0.1"])


def test_serve_prints_its_links_and_stops_on_ctrl_c(campaign, tmp_path):
    with serve(tmp_path, "--json") as server:
        try:
            links = json.loads(server.stdout.readline())
            assert all(link.startswith("http://127.0.0.1:") for link in links.values())
            assert "GM console" in httpx.get(links["console"], trust_env=False, timeout=60).text
            assert "test.campaign" in httpx.get(links["start"], trust_env=False).text
            assert "GM console" not in httpx.get(links["players"], trust_env=False).text
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_sharing_prints_a_qr_code(campaign, tmp_path):
    with serve(tmp_path, "--share", "--address", "127.0.0.1", "--new-links") as server:
        try:
            lines = [server.stdout.readline() for _ in range(12)]
        finally:
            server.terminate()
    (renewed,) = state_folder().glob("links/*/players")
    assert f"/players/{renewed.read_text()}/" in lines[1]
    assert "█" in lines[-1]


def test_a_port_in_use_is_a_clear_error(campaign, heatledger):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = heatledger("serve", "--port", taken.getsockname()[1], status=1)
    assert "Choose another port" in done.stderr
