"""Room on disk for users' photos, which must not outlast the request that needs it."""

import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock
from starlette.responses import StreamingResponse

PREFIX = "cgvqg-download-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """It is locked while in use. The system drops the lock of a killed process, which `sweep` then sees."""
    sweep()
    folder = Path(tempfile.gettempdir(), PREFIX + secrets.token_hex(8))
    with _removing(folder):
        folder.mkdir(0o700)
        yield folder


def sweep() -> None:
    """Remove the folders of servers that were killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}{'?' * 16}"):
        with suppress(OSError), _removing(folder):  # in use, or another user's
            pass


@contextmanager
def _removing(folder: Path) -> Iterator[None]:
    lock = folder.with_suffix(".lock")
    with FileLock(lock, timeout=0):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                lock.unlink()


def sent_once(file: IO[bytes], media_type: str, name: str | None = None) -> StreamingResponse:
    """Send a TemporaryFile. It has no name on disk, so nothing stays, even after a kill."""

    def pieces() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(2**20), b"")

    headers = {"Content-Length": str(file.tell())}
    if name:
        headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return StreamingResponse(pieces(), headers=headers, media_type=media_type)
