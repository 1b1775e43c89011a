"""`post`, against a stand-in for Discord on the loopback interface."""

import json
import os
import re
import signal
import sqlite3
import ssl
import subprocess
import sys
import threading
import time
from contextlib import closing
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from queue import Queue

import pytest
import truststore

from heatledger import BadUsage, Campaign, HeatledgerError, Refused, StorageError
from heatledger.app.posting.address import VARIABLE

TOKEN = "s3cr3t-t0ken"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        discord = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        discord.requests += 1
        status, answer, headers = discord.script.pop(0) if discord.script else (200, {}, {})
        if not self.path.startswith("/api/v10/webhooks/"):
            discord.faults.append("got a deprecated version of the API")
        if discord.filter and "scam" in body["content"]:
            status, answer = 400, {"code": discord.filter, "message": "Blocked"}
        if time.monotonic() < discord.closed_until:
            discord.faults.append("ignored a rate limit")
        if "wait=true" not in self.path or body.get("allowed_mentions") != {"parse": []}:
            discord.faults.append("unconfirmed, or may ping")
        if not re.fullmatch(r"DiscordBot \(.+, \d.*\)", self.headers["User-Agent"]):
            discord.faults.append("may be blocked as an unknown client")
        if discord.is_forum and "thread_id=" not in self.path:
            status = 400
        if not 0 < len(body["content"].strip()) <= 2000:
            status = 400
        pause = (
            answer["retry_after"] if status == 429 else headers.get("X-RateLimit-Reset-After", 0)
        )
        discord.closed_until = time.monotonic() + float(pause)
        if (status, answer) == (200, {}):
            answer = {"id": str(discord.requests), "channel_id": "7", "content": body["content"]}
            discord.messages.append(body["content"])
            discord.arrivals.put(body["content"])
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def discord(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.messages, server.faults, server.is_forum = [], [], [], False
        server.requests, server.closed_until, server.arrivals = 0, 0, Queue()
        server.filter = None
        server.url = f"http://127.0.0.1:{server.server_port}/api/webhooks/1/{TOKEN}"
        monkeypatch.setenv(VARIABLE, server.url)
        monkeypatch.setenv("HEATLEDGER_STATE", str(tmp_path / "state"))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
    assert server.faults == []


def failure(campaign, kind, line="post"):
    with pytest.raises(kind) as error:
        campaign.run(line)
    assert TOKEN not in str(error.value)
    return str(error.value)


def test_it_posts_what_is_public_and_new(night, discord, tmp_path):
    night.run("post")
    posted = "\n".join(discord.messages)
    assert "## Session 1 starts: The Halcyon job" in posted and "Nyx hacks Turret" in posted
    assert "Seal: " in posted and "Vault" not in posted and "sold them out" not in posted
    discord.messages.clear()
    night.batch(["note hush --secret"])
    night.run("rebuild")
    assert str(night.run("post")) == "Nothing new to post."
    night.do("note dawn")
    assert str(night.run("post")) == "Posted 1 message." and discord.messages == ["> dawn"]
    stored = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert any((tmp_path / "state").iterdir())
    assert not any(TOKEN.encode() in content for content in stored)


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("@everyone", "@\u200beveryone"),
        ("<@&1>", "\\<@\u200b&1\\>"),
        ("||x||", "\\|\\|x\\|\\|"),
        ("a`b", "a\\`b"),
    ],
)
def test_a_name_is_posted_and_exported_as_plain_text(table, discord, export, name, plain):
    table.play(f"track add {name}\ntrack up {name}\nroll d6 --by {name}\npost")
    for text in ("\n".join(discord.messages), export("discord")):
        assert text.count(plain) >= 2 and name not in text


def test_it_resumes_in_the_middle_of_a_long_entry(campaign, discord):
    words = [f"w{number}" for number in range(2000)]
    campaign.do(f"note {' '.join(words)}")
    discord.script = [(200, {}, {}), (200, {}, {}), (500, {}, {})]
    assert "HTTP 500" in failure(campaign, StorageError)
    campaign.run("post")
    assert [word for word in " ".join(discord.messages).split() if word[0] == "w"] == words


def test_it_honours_rate_limits(campaign, discord):
    campaign.do(f"roll 500d100 --note {'x' * 2100}")
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "0.2"}
    discord.script = [(429, {"retry_after": 0.25}, {}), (200, {}, spent)]
    assert campaign.run("post").answer.sent == len(discord.messages) == discord.requests - 1 > 1


def test_a_forum_channel_needs_a_thread(campaign, discord, monkeypatch):
    discord.is_forum = True
    assert "?thread_id=" in failure(campaign, Refused)
    monkeypatch.setenv(VARIABLE, f"{discord.url}?thread_id=5")
    assert campaign.run("post").answer.sent == len(discord.messages) == 1


@pytest.mark.parametrize("status", [404, 401, 400, 302])
def test_it_stops_at_once_when_refused(campaign, discord, status):
    discord.script = [(status, {}, {"Location": discord.url})]
    assert f"HTTP {status}" in failure(campaign, Refused) and discord.requests == 1
    assert campaign.run("post").answer.sent == 1


@pytest.mark.parametrize(
    ("status", "answer"),
    [(200, b"<html>Welcome</html>"), (204, b""), (201, {"id": 101}), (200, ["ok"])],
)
def test_only_a_message_counts_as_delivered(campaign, discord, status, answer):
    discord.script = [(status, answer, {})]
    assert "is not Discord's" in failure(campaign, Refused)
    assert campaign.run("post").answer.sent == 1


@pytest.mark.parametrize(
    ("status", "code", "cause", "way_out"),
    [
        (400, 160005, "thread is locked", "Unlock"),
        (403, 160005, "thread is locked", "Unlock"),
        (400, 10003, "channel or thread", "thread_id"),
        (404, 10003, "channel or thread", "thread_id"),
    ],
)
def test_trouble_with_a_thread_is_named(campaign, discord, status, code, cause, way_out):
    discord.script = [(status, {"code": code, "message": "No"}, {})]
    first, second = failure(campaign, Refused).split("\n")
    assert cause in first and way_out in second


@pytest.mark.parametrize(("code", "cause"), [(240000, "harmful links"), (200000, "AutoMod")])
@pytest.mark.parametrize("later", [[], ["note after"]])
def test_a_blocked_entry_is_named_and_can_be_passed(campaign, discord, code, cause, later):
    discord.filter = code
    campaign.batch(["note before", "note hush --secret", "note a scam", *later])
    for _ in range(2):
        refusal = failure(campaign, Refused)
        assert "entry 4" in refusal and cause in refusal
    assert discord.messages[1:] == ["> before"]
    campaign.do("note last")
    campaign.run(re.search(r"`(post .*)`", refusal)[1])
    assert discord.messages[2:] == ["> after\n> last" if later else "> last"]


SPELLINGS = [
    lambda url: url,
    lambda url: f"{url}/",
    lambda url: url.replace("/api/", "/api/v10/"),
    lambda url: url.replace("/api/", "/api/v9/") + "/?wait=false",
]


@pytest.mark.parametrize("respell", [*SPELLINGS, lambda url: url.replace(TOKEN, "renewed")])
def test_the_position_belongs_to_the_webhook_however_it_is_spelled(
    campaign, discord, monkeypatch, respell
):
    campaign.run("post")
    campaign.do("note dawn")
    monkeypatch.setenv(VARIABLE, respell(discord.url))
    campaign.run("post")
    assert discord.messages[1:] == ["> dawn"]


def test_each_webhook_and_thread_has_its_own_position(campaign, discord, monkeypatch):
    url = discord.url
    for each in (url, url.replace("/1/", "/2/"), f"{url}?thread_id=5", f"{url}?thread_id=6"):
        monkeypatch.setenv(VARIABLE, each)
        assert campaign.run("post").answer.sent == 1


@pytest.mark.parametrize("respell", SPELLINGS[:3])
@pytest.mark.parametrize("thread", ["", "thread_id=5&"])
def test_a_position_that_version_0_1_saved_is_carried_over(
    campaign, discord, monkeypatch, tmp_path, respell, thread
):
    campaign.batch(["note one", "note two"])
    digest_at = campaign.history.digest_at
    (tmp_path / "state").mkdir(exist_ok=True)
    for url, entry in ((discord.url.replace("/api/", "/api/v8/"), 1), (respell(discord.url), 2)):
        webhook = sha256(f"{url}?{thread}wait=true".encode()).hexdigest()
        name = f"posted-{digest_at(1).decode()[:16]}-{webhook[:16]}.sqlite"
        with closing(sqlite3.connect(tmp_path / "state" / name)) as db, db:
            db.execute("CREATE TABLE position (entry, digest, lines)")
            db.execute("INSERT INTO position VALUES (?, ?, 0)", [entry, digest_at(entry)])
    monkeypatch.setenv(VARIABLE, f"{discord.url}?{thread}")
    assert str(campaign.run("post --dry-run")) == "> two"
    monkeypatch.setenv(VARIABLE, f"{discord.url}-renewed?{thread}")
    campaign.run("post")
    assert discord.messages == ["> two"]


@pytest.fixture
def certificate(discord, monkeypatch, tmp_path):
    """The stand-in speaks TLS, with a certificate that Python's own store does not know."""
    pem, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    line = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", pem, "-keyout", key]
    subprocess.run([*line.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, key)
    accept = discord.get_request
    discord.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("", 0))
    monkeypatch.setenv(VARIABLE, discord.url.replace("http:", "https:"))
    return pem


def test_a_certificate_that_is_not_trusted_is_no_outage(campaign, discord, certificate):
    assert "certificate is not trusted" in failure(campaign, Refused) and not discord.requests


def test_the_systems_certificates_count(campaign, discord, certificate, monkeypatch):
    """As on macOS, where python.org's Python has none of its own."""
    keychain = ssl.create_default_context(cafile=certificate)
    monkeypatch.setattr(truststore, "SSLContext", lambda _: keychain)
    assert campaign.run("post").answer.sent == 1


def test_it_does_not_sit_out_a_long_ban(campaign, discord):
    discord.script = [(429, {"retry_after": 3600.0}, {})]
    assert "60 minutes" in failure(campaign, StorageError)


def test_a_server_that_is_down_loses_nothing(campaign, discord):
    discord.shutdown()
    discord.server_close()
    assert "cannot be reached" in failure(campaign, StorageError)
    assert "The campaign Test begins" in str(campaign.run("post --dry-run"))


@pytest.mark.parametrize(
    "address",
    [
        "",
        TOKEN,
        f"file:///{TOKEN}",
        f"http://127.0.0.1:x/{TOKEN}",
        f"http://127.0.0.1:1/channels/1/{TOKEN}",
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(campaign, monkeypatch, address):
    monkeypatch.setenv(VARIABLE, address)
    assert VARIABLE in failure(campaign, BadUsage, "post")


def test_skip_from_and_dry_run(table, campaign, discord):
    table.play("note one --label one\npost --skip")
    table.play("note two")
    assert str(campaign.run("post --dry-run --from one")) == "> one\n> two"
    assert str(campaign.run("post --dry-run")) == "> two" and not discord.requests
    campaign.run("post --from one")
    assert discord.messages == ["> one\n> two"]
    assert failure(campaign, HeatledgerError, "post --skip --from one")


def test_an_older_copy_is_noticed(campaign, discord, tmp_path):
    campaign.run(f"backup {tmp_path / 'old.db'}")
    campaign.do("note newer")
    campaign.run("post")
    with Campaign.open(tmp_path / "old.db") as old:
        assert "--from" in failure(old, Refused)


def test_after_a_recovery_it_names_the_entry_to_go_on_from(campaign, discord):
    path = campaign.history.store.path
    campaign.batch(["session start", "note kept"])
    old = path.read_bytes()
    campaign.do("note lost")
    campaign.run("post")
    path.write_bytes(old)
    campaign.run("recover --keep")
    campaign.do("note after")
    assert "`post --from 4`" in failure(campaign, Refused)
    campaign.run("post --from 4")
    assert "Dice commitment" in discord.messages[-1] and discord.messages[-1].endswith("after")


def test_it_posts_a_postgres_campaign_and_resumes_in_a_copy(url, discord, tmp_path):
    with Campaign.new(url, title="Shared") as shared, Campaign.open(url) as other_gm:
        shared.batch(["note one", "note hush --secret"])
        shared.run("post")
        assert "Shared begins" in discord.messages[0] and discord.messages[0].endswith("> one")
        other_gm.do("note two")
        shared.run("post")
        shared.run(f"backup {tmp_path / 'copy.db'}")
    with Campaign.open(tmp_path / "copy.db") as copy:
        copy.do("note three")
        copy.run("post")
    assert discord.messages[1:] == ["> two", "> three"]


def test_follow_posts_live_and_alone(location, discord):
    command = [sys.executable, "-m", "heatledger", "post", "--follow"]
    with (
        Campaign.new(location) as campaign,
        subprocess.Popen(
            command,
            env=os.environ | {"HEATLEDGER_CAMPAIGN": location},
            stdout=subprocess.PIPE,
            text=True,
        ) as follower,
    ):
        try:
            assert "begins" in discord.arrivals.get(timeout=60)
            assert "Another `post`" in failure(campaign, Refused)
            campaign.do("note live")
            assert discord.arrivals.get(timeout=60) == "> live"
        finally:
            follower.send_signal(signal.SIGINT)
        assert TOKEN not in follower.communicate(timeout=60)[0]
    assert follower.returncode == 0


def test_nothing_is_posted_while_entries_are_lost(campaign, discord):
    path = campaign.history.store.path
    campaign.do("track add Mole")
    old = path.read_bytes()
    campaign.do("hide Mole")
    path.write_bytes(old)
    with Campaign.open(path) as fallen:
        assert "has lost entry 3" in failure(fallen, StorageError)
    assert not discord.messages


def test_follow_goes_on_in_a_newer_copy(campaign, discord, tmp_path):
    path, newer = campaign.history.store.path, tmp_path / "newer.db"
    command = [sys.executable, "-m", "heatledger", "-c", path, "post", "--follow"]
    campaign.run(f"backup {newer}")
    with Campaign.open(newer) as elsewhere:
        elsewhere.do("note synced")
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as follower:
        try:
            assert "begins" in discord.arrivals.get(timeout=60)
            newer.replace(path)
            assert discord.arrivals.get(timeout=20) == "> synced"
        finally:
            follower.send_signal(signal.SIGINT)
