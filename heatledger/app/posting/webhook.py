"""Sending one message to a Discord webhook, and what its answers mean."""

import json
import ssl
import time
from contextlib import suppress
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException
from importlib.metadata import version
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, HTTPSHandler, ProxyHandler, Request, build_opener

import truststore

from heatledger.app.posting.address import VARIABLE, Address
from ledger.errors import Refused, StorageError

_NO_LINK_PREVIEWS = 4
_TIMEOUT = 30
_LONGEST_PAUSE = 300
_LONGEST_ANSWER = 2**20
_TRIES = 10

# By the code in Discord's answer.
_BLOCKED = {
    "200000": "the server's AutoMod forbids something in it.\nHave a moderator change that rule.",
    "240000": "its filter of harmful links found one.\nTell it again without the link.",
}
_REFUSED = {
    "10003": "Discord does not know this channel or thread.\n"
    f"Check the thread_id in {VARIABLE}: the thread must be in the webhook's channel.",
    "160005": "The thread is locked.\nUnlock it in Discord, or give another thread_id.",
}


class Blocked(Refused):
    """Discord refused this message for its content. Others may pass."""


class Unreachable(StorageError):
    """A later try may succeed."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}.\nRun `post` again later: it resumes where it stopped.")


class _StayPut(HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class Webhook:
    def __init__(self, address: Address) -> None:
        # On macOS, python.org's Python does not use the system's certificates by itself.
        https = HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        self._opener = build_opener(_StayPut, https, ProxyHandler({} if address.is_local else None))
        self._url, self._ready_at = address.url, 0.0

    def send(self, content: str) -> None:
        """Returns once Discord has the message. Only a rate limit is tried again: after any other
        failure the message may have arrived."""
        body = {"content": content, "allowed_mentions": {"parse": []}, "flags": _NO_LINK_PREVIEWS}
        # Discord may block a client that does not name itself in this form.
        agent = f"DiscordBot (Heatledger, {version('heatledger')})"
        headers = {"Content-Type": "application/json", "User-Agent": agent}
        request = Request(self._url, json.dumps(body).encode(), headers)
        for _ in range(_TRIES):
            self._wait_for_turn()
            status, limits, answer = self._exchange(request)
            if status == HTTPStatus.TOO_MANY_REQUESTS:
                self._pause(answer.get("retry_after", limits.get("Retry-After")))
                continue
            if limits.get("X-RateLimit-Remaining") == "0":
                self._pause(limits.get("X-RateLimit-Reset-After"))
            if status >= HTTPStatus.MULTIPLE_CHOICES:
                raise _refusal(status, str(answer.get("code")))
            _check_is_message(status, answer)
            return
        raise Unreachable("Discord keeps asking to slow down")

    def _exchange(self, request: Request) -> tuple[int, Message, dict[str, Any]]:
        try:
            try:
                response = self._opener.open(request, timeout=_TIMEOUT)
            except HTTPError as error:
                response = error
            with response:
                return response.status, response.headers, _object_in(response.read(_LONGEST_ANSWER))
        except (OSError, HTTPException, UnicodeError) as error:
            raise _no_answer(error) from None

    def _pause(self, seconds: str | float | None) -> None:
        pause = 1.0
        with suppress(TypeError, ValueError):
            pause = max(0.0, float(seconds))  # type: ignore[arg-type]
        self._ready_at = time.monotonic() + pause

    def _wait_for_turn(self) -> None:
        pause = self._ready_at - time.monotonic()
        if pause > _LONGEST_PAUSE:
            raise Unreachable(f"Discord asks for a pause of {pause / 60:.0f} minutes")
        time.sleep(max(pause, 0))


def _object_in(body: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(body), dict):
            return found
    return {}


def _check_is_message(status: int, answer: dict[str, Any]) -> None:
    if not all(isinstance(answer.get(key), str) for key in ("id", "channel_id")):
        raise Refused(
            f"The answer (HTTP {status}) is not Discord's, so nothing counts as posted.\n"
            f"Check the URL in {VARIABLE}."
        )


def _refusal(status: int, code: str) -> Refused | Unreachable:
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Unreachable(f"Discord has trouble (HTTP {status})")
    if code in _BLOCKED:
        return Blocked(_BLOCKED[code])
    if code in _REFUSED:
        return Refused(_REFUSED[code])
    gone = status in (HTTPStatus.NOT_FOUND, HTTPStatus.UNAUTHORIZED)
    cause = "does not know this webhook" if gone else "refused the message"
    way_out = f"Check the URL in {VARIABLE}."
    if status == HTTPStatus.BAD_REQUEST:
        way_out += " In a forum channel, end it with ?thread_id= and the post's id."
    return Refused(f"Discord {cause} (HTTP {status}).\n{way_out}")


def _no_answer(error: Exception) -> Refused | Unreachable:
    if isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError):
        return Refused(
            "The server's certificate is not trusted, so nothing was sent.\n"
            "Check this computer's date, and sign in to the network if it asks for that. "
            "A proxy's certificate must be among the system's."
        )
    return Unreachable("Discord cannot be reached")
