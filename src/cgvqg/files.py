"""Name files, read them within limits, and write a file or a folder whole or not at all."""

import gzip
import io
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cgvqg.errors import CgvqgError

EXAMPLES = Path(__file__).with_name("examples")  # the bundled photos


def absolute(path: str | os.PathLike[str]) -> Path:
    """The path by which rows know a file. Links keep their names, unless ".." has to step out of one."""
    path = Path(path).absolute()
    for parent in (path, *path.parents):
        if parent.name == "..":
            return Path(os.path.realpath(parent), path.relative_to(parent))
    return path


def printable(text: object) -> str:
    """A name or other outside text as one line for a terminal, with controls and stray bytes as escapes."""
    unsafe = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
    return re.sub(unsafe, lambda match: ascii(match[0])[1:-1].replace("udc", "x"), str(text))


def read_at_most(file: IO[bytes] | io.BufferedIOBase, size: int) -> bytes:
    """`file.read(size)` would reserve `size` bytes of memory, however short the file."""
    content = io.BytesIO()
    while block := file.read(min(2**20, size - content.tell())):
        content.write(block)
    return content.getvalue()


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def unzipped(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """A file to read, through gzip if it is a .gz. A failure to read it raises CgvqgError."""
    try:
        with path.open("rb") as file:
            # Browsers unzip a download and keep its name.
            yield gzip.GzipFile(fileobj=file) if is_gzip(path) and file.peek(2)[:2] == b"\x1f\x8b" else file
    except (OSError, EOFError, zlib.error) as error:
        raise CgvqgError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder. It replaces `target` if the block succeeds."""
    target = Path(os.path.realpath(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".cgvqg-{secrets.token_hex(6)}")
    # On Windows, what is made in a private folder stays private after it is moved out.
    scratch.mkdir(0o777 if os.name == "nt" else 0o700)
    try:
        draft = Path(scratch, "new", target.name)
        draft.parent.mkdir()
        yield draft
        if draft.is_dir() and target.is_dir():
            target.rename(Path(scratch, "old"))
        draft.replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
