"""What a search for photos passes over: deleted photos, thumbnails, and what the user excludes."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from cgvqg.errors import UsageError

HIDDEN = "hidden"
SYSTEM = "kept by a system or a photo manager"
EXPORT = "written by `cgvqg export`"
EXCLUDED = "matching --exclude"

_FOLDERS = re.compile(
    r"""
    @eadir | @sharebin | @sharesnap | @tmp | \#recycle | \#snapshot       # Synology
    | @recycle | @recently-snapshot | @__thumb | @transcode | ~snapshot   # QNAP, NetApp
    | \$recycle\.bin | recycler | system\ volume\ information | found\.\d{3}   # Windows
    | __macosx | network\ trash\ folder | temporary\ items | ipod\ photo\ cache   # macOS
    | lost\+found | lost\.dir                                             # Linux, Android
    | .*\.(photoslibrary | photolibrary | aplibrary)                      # Apple's Photos, iPhoto, Aperture
    | .*\.(lrdata | lrlibrary | lrcat-data | cocatalog)                   # Lightroom, Capture One
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Inside a library or a session that the user has named, by the last two parts of the path.
_CACHES = re.compile(
    r"""
    .*\.(photoslibrary | photolibrary | aplibrary)/(resources | private | scopes | thumbnails | previews)
    | (captureone | .*\.cocatalog)/cache
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A video's thumbnail, and those of Synology and Windows Media Player.
_FILES = re.compile(r".*\.thm|syno(photo|file)[_:]thumb.*|albumart(small|_\{.*)\.jpg", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Clutter:
    exclude: Sequence[str] = ()  # globs
    is_export: Callable[[Path], bool] = lambda _: False

    def __post_init__(self) -> None:
        for glob in self.exclude:
            if not PurePosixPath(glob).parts:
                raise UsageError(f"--exclude {glob!r}: expected a name or a pattern, such as '*_small.jpg'")

    def reason(self, path: Path, top: Path, *, is_folder: bool) -> str | None:
        """Why a search of `top` skips this folder or photo, if it does."""
        if path.name.startswith("."):
            return HIDDEN
        if self.excludes(path, top):
            return EXCLUDED
        if not is_folder:
            return SYSTEM if _FILES.fullmatch(path.name) else None
        if _FOLDERS.fullmatch(path.name) or _CACHES.fullmatch(f"{path.parent.name}/{path.name}"):
            return SYSTEM
        if os.path.isfile(path / "CACHEDIR.TAG"):  # noqa: PTH113 (Path.is_file raises in a closed folder)
            return SYSTEM
        return EXPORT if self.is_export(path) else None

    def excludes(self, path: Path, top: Path) -> bool:
        """A glob fits the end of the path, in any letter case. Below `top`, `**` is any number of folders."""
        for glob in self.exclude:
            pattern = Path(glob).as_posix().casefold()
            whole = PurePosixPath(path.as_posix().casefold())
            if whole.match(pattern) or whole.match(pattern.replace("**/", "")):
                return True
            if f"{whole}".endswith(f"/{pattern}"):  # a name with brackets, as it was typed
                return True
            below = path.relative_to(top).as_posix().casefold()
            if "**" in pattern and fnmatchcase(f"/{below}", f"*/{pattern}"):
                return True
        return False
