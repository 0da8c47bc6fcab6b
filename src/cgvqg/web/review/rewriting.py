"""Replace some lines of a results file, whole or not at all, and never under a program that writes it."""

import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

from filelock import lock_descriptor

from cgvqg.errors import CgvqgError
from cgvqg.web.review.index import Entry, signature


def take(file: IO[bytes]) -> bool:
    """Take the lock that `ask -o` holds while it runs. Closing the file gives it back."""
    return not _has_writer(file) and lock_descriptor(file.fileno(), blocking=False)


def rewrite(
    path: Path, file: IO[bytes], before: os.stat_result, lines: list[tuple[Entry, bytes]]
) -> os.stat_result | None:
    """The new file's status, or None if the old one is no longer as it was `before`."""
    draft = path.with_name(f".{path.name}.draft")  # one name, so that kills cannot pile drafts up
    try:
        draft.unlink(missing_ok=True)
        with draft.open("xb") as new:
            shutil.copymode(path, draft)
            file.seek(0)
            for entry, line in sorted(lines, key=lambda each: each[0].start):
                while size := min(2**20, entry.start - file.tell()):
                    if not new.write(file.read(size)):
                        raise CgvqgError(f"{path} changed while it was being read")
                new.write(line)
                file.seek(entry.size, os.SEEK_CUR)
            shutil.copyfileobj(file, new, 2**20)
            new.flush()
            os.fsync(new.fileno())
        after = draft.stat()
        if signature(path.stat()) != signature(before) or _has_writer(file):
            return None
        if sys.platform == "win32":
            file.close()  # Windows replaces no open file, and so none that another program is writing
            draft.replace(path)
        else:
            draft.replace(path)
            _sync_folder(path.parent)
        return after
    finally:
        draft.unlink(missing_ok=True)


def _has_writer(file: IO[bytes]) -> bool:
    """`ask > file` takes no lock. Linux can tell all the same: it grants no lease on a file being written."""
    if sys.platform == "linux":
        import fcntl

        try:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the usual one for a broken lease would kill us
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False


def _sync_folder(folder: Path) -> None:
    """The rename must reach the disk before the journal is emptied."""
    descriptor = os.open(folder, os.O_RDONLY)
    with suppress(OSError):  # some file systems cannot
        os.fsync(descriptor)
    os.close(descriptor)
