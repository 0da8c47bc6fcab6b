"""Open the zip archive that the page downloaded, and hand its files back to the page."""

import secrets
import shutil
import zlib
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import quote
from zipfile import BadZipFile, ZipFile, ZipInfo

from cgvqg.errors import UsageError
from cgvqg.images import PHOTO_SUFFIXES
from cgvqg.web.limits import MAX_EXPORT_MB, MAX_EXPORT_PHOTOS, MB

ROWS = ".jsonl"


def as_form(upload: IO[bytes], name: str) -> tuple[IO[bytes], str]:
    """Its rows and photos as multipart form data, which browsers can take apart, and the media type."""
    boundary, form = secrets.token_hex(16), TemporaryFile()  # noqa: SIM115
    try:
        with ZipFile(upload) as archive:
            for member in _wanted(archive, name):
                header = f'Content-Disposition: form-data; name="{quote(member.filename)}"; filename="file"'
                form.write(f"--{boundary}\r\n{header}\r\n\r\n".encode())
                with archive.open(member) as file:
                    shutil.copyfileobj(file, form)
                form.write(b"\r\n")
    except (BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise UsageError(f"{name} cannot be unpacked: {error}") from None
    form.write(f"--{boundary}--\r\n".encode())
    return form, f"multipart/form-data; boundary={boundary}"


def _wanted(archive: ZipFile, name: str) -> list[ZipInfo]:
    members = [
        member
        for member in archive.infolist()
        if (path := PurePosixPath(member.filename)).suffix.lower() in (ROWS, *PHOTO_SUFFIXES)
        and not path.name.startswith(".")
    ]
    if not any(member.filename.lower().endswith(ROWS) for member in members):
        raise UsageError(f"{name} holds no {ROWS} file; the page takes its own “JSON Lines with photos”")
    if len(members) > MAX_EXPORT_PHOTOS + 1 or sum(each.file_size for each in members) > MAX_EXPORT_MB * MB:
        limit = f"{MAX_EXPORT_PHOTOS} photos or {MAX_EXPORT_MB} MB"
        raise UsageError(f"{name} holds over {limit}; unpack it, and give its rows to `cgvqg serve`")
    return members
