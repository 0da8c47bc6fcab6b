"""Tell an export of ours, untouched since, from anything else that lies where a new one is to go."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from cgvqg.errors import UsageError
from cgvqg.machine import cache_folder


def check_targets(paths: list[Path], suffix: str | None, source: Path | None, force: bool) -> None:
    """Refuse to write files, or without a suffix folders, where that would lose something."""
    for path in paths:
        if suffix and path.is_dir():
            raise UsageError(f"{path} is a folder, where a file is to be written")
        if not suffix and path.is_file():
            raise UsageError(f"{path} is a file, and this format writes a folder")
    if source is not None:
        check_spares(existing(paths), source, "the input")
    for path in paths:
        check_replaceable(path, force=force)
    check_spares(existing(paths), Path.cwd(), "the working folder")


def check_replaceable(target: Path, *, force: bool) -> None:
    if not target.exists():
        return
    if not (target.is_file() or target.is_dir()):
        raise UsageError(f"{target} is neither a file nor a folder")
    if force or (not any(target.iterdir()) if target.is_dir() else target.stat().st_size == 0):
        return
    with suppress(OSError):
        if _record(target).read_text() == _fingerprint(target):
            return
    raise UsageError(
        f"{target} exists, and is not an earlier export or has changed since; "
        "give another path, or --force to replace it"
    )


def existing(targets: Iterable[Path]) -> dict[str, Path]:
    """By how the real paths of all that they hold start. Worked out once, since every photo is checked."""
    return {_real_start(target): target for target in targets if target.exists()}


def _real_start(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path)).rstrip(os.sep) + os.sep


def check_spares(targets: dict[str, Path], path: Path, what: str) -> None:
    """Even --force replaces nothing that the export is made from."""
    real = _real_start(path) if targets else ""
    for start, target in targets.items():
        if real.startswith(start):
            raise UsageError(f"writing {target} would destroy {what} {path}; give another path")


def remember(target: Path) -> None:
    """The record lies in the cache, which leaves the export as its format wants it."""
    with suppress(OSError):
        _record(target).parent.mkdir(parents=True, exist_ok=True)
        _record(target).write_text(_fingerprint(target))


def _record(target: Path) -> Path:
    return cache_folder() / "exports" / hashlib.sha256(bytes(target.resolve())).hexdigest()


def _fingerprint(target: Path) -> str:
    """A sum, since the order of a folder's files is not fixed."""
    total = 0
    for path in _files(str(target.resolve())):
        status = os.lstat(path)
        total += int.from_bytes(
            hashlib.sha256(ascii((path, status.st_size, status.st_mtime_ns)).encode()).digest()
        )
    return f"{total:x}"


def _files(path: str) -> Iterator[str]:
    try:
        entries = os.scandir(path)
    except NotADirectoryError:
        yield path
        return
    with entries:
        for entry in entries:
            yield from _files(entry.path) if entry.is_dir(follow_symlinks=False) else [entry.path]
