"""Where a photo may be now, if its folder has moved since its path was written down."""

import sqlite3
import weakref
from pathlib import Path, PurePosixPath

from cgvqg.errors import PhotoError, UsageError


class MovedPhotos:
    """The folder that `--images` names."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise UsageError(f"--images {folder}: not a folder")
        self.folder = folder
        # A database without a name spills to a temporary file, so memory does not grow with the photos.
        self._claims = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._claims.execute("CREATE TABLE claims (found BLOB PRIMARY KEY, recorded BLOB)")
        weakref.finalize(self, self._claims.close)

    def places(self, recorded: str) -> list[Path]:
        """Each ending of the path, under the folder. The longest first, which keeps a/1.jpg from b/1.jpg."""
        parts = [part for part in with_slashes(recorded).parts if part.strip("/") not in ("", "..")]
        folder = self.folder.absolute()
        return [folder.joinpath(*parts[start:]) for start in range(len(parts))]

    def claim(self, found: Path, recorded: str) -> Path:
        """Take `found` to be the photo `recorded`. Raises PhotoError if it was taken to be another."""
        name = str(with_slashes(recorded)).encode(errors="backslashreplace")
        self._claims.execute("INSERT OR IGNORE INTO claims VALUES (?, ?)", (bytes(found), name))
        (first,) = self._claims.execute(
            "SELECT recorded FROM claims WHERE found = ?", (bytes(found),)
        ).fetchone()
        if first != name:
            raise PhotoError(
                f"{recorded}: {found} could be this photo or {first.decode()}; "
                "--images needs the subfolders that told them apart"
            )
        return found


def with_slashes(recorded: str) -> PurePosixPath:
    """A path that either Windows or another system wrote."""
    return PurePosixPath(recorded.replace("\\", "/"))
