"""Find the photo that a data set means by a name or a COCO id."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum
from pathlib import Path, PureWindowsPath

from cgvqg.files import absolute
from cgvqg.images import PHOTO_SUFFIXES
from cgvqg.images.moved import MovedPhotos, with_slashes
from cgvqg.results.photos import ChangedPhotoError, photo_among

Ending = tuple[str, ...]  # the last parts of a path

_NUMBERED = re.compile(r"(?:coco_[a-z-]+\d*_)?0*(\d+)")


class NoPhoto(Enum):
    MISSING = "the photo was not found; --images names the photos' folder"
    AMBIGUOUS = "several photos fit the name; give it with its extension"
    CHANGED = "the photo is not the one that was asked about; run the same `cgvqg ask` again"


def photo_id(name: str) -> str:
    """What a photo's names share: "COCO_val2014_000000000042.jpg", "a/42.JPG" and "42" all give "42"."""
    file = PureWindowsPath(fold(name))
    stem = file.stem if file.suffix in PHOTO_SUFFIXES else file.name
    number = _NUMBERED.fullmatch(stem)
    return number[1] if number else stem


def is_coco_name(name: str) -> bool:
    """Such a name means one photo, in whatever folder."""
    return bool(re.fullmatch(r"coco_[a-z-]+\d*_\d+|0\d{11}", PureWindowsPath(fold(name)).stem))


def endings(name: str) -> list[Ending]:
    """Each ending of a path from any system, the longest first. As keys, they tell a/1.jpg from b/1.jpg."""
    parts = PureWindowsPath(fold(name)).parts
    return [parts[start:] for start in range(len(parts))]


class NameMatcher:
    """Matches names as people type them: in any case, without the extension, or as a COCO id."""

    def __init__(self, folders: Sequence[Path], moved: MovedPhotos | None = None) -> None:
        """Relative names are tried in each of `folders`. Absolute ones that are gone, among the `moved`."""
        self._folders = [folder.absolute() for folder in folders if folder.is_dir()]
        self._moved = moved
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def find(self, name: str, digest: str | None = None) -> Path | NoPhoto:
        """With the `digest` of a result row, only that very photo will do."""
        path = with_slashes(name)
        relative = not (path.is_absolute() or PureWindowsPath(name).is_absolute())
        places = [folder / path for folder in self._folders] if relative else [Path(path)]
        if digest:
            try:
                same = photo_among(places + (self._moved.places(name) if self._moved else []), digest)
            except ChangedPhotoError:
                return NoPhoto.CHANGED
            return absolute(same) if same else NoPhoto.MISSING
        if relative:
            return self._first(places)
        found = self._first(places)
        if found is NoPhoto.MISSING and self._moved:
            found = self._first(self._moved.places(name))
            if isinstance(found, Path):
                self._moved.claim(found, name)
        return found

    def _first(self, places: Sequence[Path]) -> Path | NoPhoto:
        for place in places:
            if os.path.isfile(place):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
                return absolute(place)
        for place in places:
            alike = self._listing(place.parent).get(photo_id(place.name), [])
            wanted = fold(place.name)
            fits = [name for name in alike if wanted in (fold(name), fold(name).rpartition(".")[0])]
            if not fits and _NUMBERED.fullmatch(wanted):
                fits = alike
            if fits:
                return absolute(place.parent / fits[0]) if len(fits) == 1 else NoPhoto.AMBIGUOUS
        return NoPhoto.MISSING

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = defaultdict(list)
            for file in folder.iterdir() if os.path.isdir(folder) else ():  # noqa: PTH112
                if file.suffix.lower() in PHOTO_SUFFIXES:
                    listing[photo_id(file.name)].append(file.name)
        return self._listings[folder]


def fold(name: str) -> str:
    """A name without the differences that Windows and macOS ignore."""
    return unicodedata.normalize("NFC", name).casefold()
