"""Requests to an OpenAI-compatible server: the key, time-outs and retries."""

import json
import logging
import os
import time
import weakref
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NoReturn

import httpx2
import tenacity

from cgvqg.errors import CgvqgError, UsageError
from cgvqg.files import printable

KEY_VARIABLE = "CGVQG_API_KEY"
TIMEOUT_VARIABLE = "CGVQG_API_TIMEOUT"
TIMEOUT = 120.0  # seconds; a server may have to load its model first
CONNECT_TIMEOUT = 10.0
ATTEMPTS = 4
PATIENCE = 180.0  # seconds of pauses for a server that is loading its model, or has a limit per minute
FIRST_PAUSE, LAST_PAUSE = 0.5, 16.0  # seconds, doubled each time
MAX_PAUSE = 120.0  # that a server may ask for
MAX_REPLY_BYTES = 2**20

_PASSING = frozenset({408, 429, 500, 502, 503, 504})
_BUSY = frozenset({429, 503})
_OBJECTIONS = frozenset({400, 403, 413, 422})  # OpenAI refuses logprobs with 403
# A content filter may say 451, and a server that cannot decode a photo 415 or 500.
_MAYBE_THIS_REQUEST = frozenset({415, 451, 500})


class RequestFailedError(CgvqgError):
    """The server is there and failed on this request. It may well take another."""


class RefusedError(RequestFailedError):
    """The server objects to something in this request, perhaps a field that it does not know."""

    def __init__(self, message: str, words: str = "") -> None:
        super().__init__(message)
        self.words = words  # the server's own, in full


class _PassingError(CgvqgError):
    def __init__(
        self, message: str, pause: float = 0.0, lasting: type[CgvqgError] = CgvqgError, *, busy: bool = False
    ) -> None:
        super().__init__(message)
        self.pause = pause
        self.lasting = lasting  # what it is if it does not pass
        self.busy = busy  # the server is sound, and will take requests again


class Endpoint:
    def __init__(self, address: str) -> None:
        self.url = _base_url(address)
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError(f"{KEY_VARIABLE} holds characters that a key cannot have")
        self._timeout = _timeout()
        self._client = httpx2.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx2.Timeout(self._timeout, connect=min(self._timeout, CONNECT_TIMEOUT)),
            follow_redirects=False,
            # A proxy in the environment must not get photos that are meant for this machine.
            mounts={f"all://{host}": None for host in ("localhost", "127.0.0.1", "[::1]")},
        )
        weakref.finalize(self, self._client.close)

    def call(self, path: str, body: object = None) -> Any:
        """The JSON reply to a POST of `body`, or to a GET if there is none."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_PassingError),
            stop=_out_of_patience,
            wait=_pause,
            before_sleep=_tell_of_long_wait,
            retry_error_callback=_give_up,
        )
        return retrying(self._call_once, path, body)

    def _call_once(self, path: str, body: object) -> Any:
        deadline, content = time.monotonic() + self._timeout, b""
        try:
            with self._client.stream("POST" if body else "GET", f"{self.url}/{path}", json=body) as response:
                for piece in response.iter_bytes():
                    content += piece
                    if len(content) > MAX_REPLY_BYTES:
                        raise CgvqgError(f"{self.url}: the reply is over {MAX_REPLY_BYTES // 2**20} MB")
                    if time.monotonic() > deadline:  # the client's own limit is on each piece
                        raise httpx2.ReadTimeout("")
        except httpx2.TimeoutException:
            raise _PassingError(
                f"{self.url}: timed out ({TIMEOUT_VARIABLE} is {self._timeout:g} s)"
            ) from None
        except httpx2.RequestError as error:
            raise _PassingError(f"{self.url}: the connection failed: {self._quote(str(error))}") from None
        if not response.is_success:
            raise self._failure(response, content.decode(errors="replace"))
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            raise CgvqgError(
                f"{self.url}: the reply is not JSON; is this an OpenAI-compatible API?"
            ) from None

    def _failure(self, response: httpx2.Response, text: str) -> CgvqgError:
        status = response.status_code
        message = f"{self.url}: HTTP {status}"
        if response.has_redirect_location:
            target = self._quote(response.headers["Location"])
            return CgvqgError(
                f"{message}: it redirects to {target}; photos go only to an address that you give"
            )
        if status == 401 or (status == 403 and response.request.method == "GET"):  # which sends no photo
            return CgvqgError(
                f"{message}: {'it refuses the' if self._key else 'it needs a'} key in {KEY_VARIABLE}"
            )
        message += f": {self._quote(text) or response.reason_phrase}"
        if status == 403:
            message += f" ({KEY_VARIABLE} may lack a permission)"
        if status in _OBJECTIONS:
            return RefusedError(message, text)
        kind = RequestFailedError if status in _MAYBE_THIS_REQUEST else CgvqgError
        if status not in _PASSING or "insufficient_quota" in text:  # OpenAI's 429 for an unpaid bill
            return kind(message)
        if (pause := _retry_after(response)) > MAX_PAUSE:
            return CgvqgError(f"{message}; it asks for a pause of {pause:.0f} s, so try again later")
        return _PassingError(message, pause, kind, busy=status in _BUSY)

    def _quote(self, text: str) -> str:
        """A server's words, safe to show. Some repeat the key."""
        return printable((text.replace(self._key, "[key]") if self._key else text).strip()[:300])


def _base_url(address: str) -> str:
    with suppress(httpx2.InvalidURL):
        url = httpx2.URL(address.strip())
        if url.userinfo or url.query:
            raise UsageError(
                f"the URL is saved in every row, so it takes no password or query: use {KEY_VARIABLE}"
            )
        if url.scheme in ("http", "https") and url.host:
            path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
            return str(url.copy_with(path=path, fragment=None))
    raise UsageError(
        f"the answerer must be local, boxes or a URL such as http://localhost:8080/v1, not {address!r}"
    )


def _timeout() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get(TIMEOUT_VARIABLE) or TIMEOUT)) <= 86400:
            return seconds
    raise UsageError(f"{TIMEOUT_VARIABLE} must be a number of seconds, over 0 and up to 86400")


def _retry_after(response: httpx2.Response) -> float:
    """The header holds seconds or a date."""
    value = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0.0


def _failure_of(state: tenacity.RetryCallState) -> _PassingError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, _PassingError)
    return error


def _pause(state: tenacity.RetryCallState) -> float:
    return tenacity.wait_exponential(FIRST_PAUSE, LAST_PAUSE)(state) + _failure_of(state).pause


def _out_of_patience(state: tenacity.RetryCallState) -> bool:
    return state.idle_for >= PATIENCE if _failure_of(state).busy else state.attempt_number >= ATTEMPTS


def _tell_of_long_wait(state: tenacity.RetryCallState) -> None:
    if state.attempt_number == ATTEMPTS:
        logging.getLogger(__name__).warning("cgvqg: %s; waiting up to %d s", _failure_of(state), PATIENCE)


def _give_up(state: tenacity.RetryCallState) -> NoReturn:
    error = _failure_of(state)
    raise error.lasting(f"{error}; gave up after {state.attempt_number} attempts")
