"""How large and how slow a request may be, and how many may wait."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MB = 2**20
MAX_EXPORT_MB = 4096
MAX_EXPORT_PHOTOS = 500
MANY_PHOTOS_AT_ONCE = ("/api/export", "/api/page/unzip")
RETRY_AFTER_SECONDS = 2
MIN_BYTES_A_SECOND = 4096
STALLED_SECONDS = 1.0  # this far behind that rate, an upload gives its place to a request that needs one
TIMEOUT_SECONDS = 30.0  # this far behind, it ends anyway


class Upload:
    """A request's body, refused once it is too large or too slow."""

    def __init__(self, receive: Receive, limit_mb: int) -> None:
        self.too_large = f"the upload is over the limit of {limit_mb} MB"
        self.is_whole = False
        self._receive, self._room = receive, limit_mb * MB
        self._behind = 0.0  # seconds
        self._wait: tuple[float, asyncio.Timeout] | None = None

    async def receive(self) -> Message:
        if self.is_whole:
            return await self._receive()
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS - self._behind) as timeout:
                self._wait = monotonic(), timeout
                message = await self._receive()
            size = len(message.get("body", b""))
            self._behind = max(0.0, self.behind() - size / MIN_BYTES_A_SECOND)
        except TimeoutError:
            raise HTTPException(408, "the upload stalled", {"Connection": "close"}) from None
        finally:
            self._wait = None
        self._room -= size
        if self._room < 0:
            raise HTTPException(413, self.too_large)
        self.is_whole = not message.get("more_body")
        return message

    def behind(self) -> float:
        """Only the time in which we wait for the client counts."""
        return self._behind + monotonic() - self._wait[0] if self._wait else 0.0

    def end(self) -> None:
        if self._wait and not self._wait[1].expired():
            self._wait[1].reschedule(0)


@dataclass(slots=True)
class Limits:
    """They apply before the body is parsed, so waiting uploads cannot fill the memory or the disk."""

    app: ASGIApp
    upload_mb: int
    queue: int
    admitted: set[Upload] = field(default_factory=set)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            return await self.app(scope, receive, send)
        limit = MAX_EXPORT_MB if scope["path"] in MANY_PHOTOS_AT_ONCE else self.upload_mb
        upload = Upload(receive, limit)
        if int(Headers(scope=scope).get("content-length", 0)) > limit * MB:
            return await JSONResponse({"detail": upload.too_large}, 413)(scope, receive, send)
        if not await self._admit(upload):
            # A client that is still sending would see a broken connection, and not the answer.
            with suppress(HTTPException):
                while not upload.is_whole:
                    await upload.receive()
            detail = f"the server is busy with {self.queue} requests; try again shortly"
            busy = JSONResponse({"detail": detail}, 503, {"Retry-After": str(RETRY_AFTER_SECONDS)})
            return await busy(scope, receive, send)

        async def send_and_leave(message: Message) -> None:
            self.admitted.discard(upload)  # a client that does not read its reply holds no place
            await send(message)

        try:
            await self.app(scope, upload.receive, send_and_leave)
        finally:
            self.admitted.discard(upload)

    async def _admit(self, upload: Upload) -> bool:
        if len(self.admitted) >= self.queue and not all(each.is_whole for each in self.admitted):
            await asyncio.sleep(STALLED_SECONDS - max(map(Upload.behind, self.admitted)))
        if len(self.admitted) >= self.queue:
            slowest = max(self.admitted, key=Upload.behind)
            if slowest.behind() < STALLED_SECONDS:
                return False
            slowest.end()
            self.admitted.remove(slowest)
        self.admitted.add(upload)
        return True
