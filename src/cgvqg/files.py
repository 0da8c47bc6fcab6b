"""Name files, and write a file or a folder whole or not at all."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder. It replaces `target` if the block succeeds."""
    target = Path(os.path.realpath(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".cgvqg-") as scratch:
        draft = Path(scratch, "new", target.name)
        draft.parent.mkdir()
        yield draft
        if draft.is_dir() and target.is_dir():
            target.rename(Path(scratch, "old"))
        draft.replace(target)
