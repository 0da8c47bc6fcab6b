"""Make the file that the page downloads, from uploaded rows and photos, in a scratch folder."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import IO
from zipfile import ZipFile

from cgvqg.errors import UsageError
from cgvqg.exports import FORMATS, export
from cgvqg.exports.photos import at_full_size
from cgvqg.exports.text import writable
from cgvqg.results.reader import read_results
from cgvqg.results.rows import Result
from cgvqg.spelling import counted
from cgvqg.web.limits import MAX_EXPORT_PHOTOS


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    title: str
    purpose: str
    suffix: str
    needs_photos: bool
    needs_answers: bool = False
    splits: bool = False


DOWNLOADS = {
    download.name: download
    for download in (
        Download("jsonl", "JSON Lines", "For cgvqg train and export", ".jsonl", False),
        Download("jsonl-photos", "JSON Lines with photos", "The same, in one archive", ".zip", True),
        *(
            Download(
                name,
                kind.title,
                kind.purpose,
                kind.suffix if kind.suffix and kind.photos != "linked" else ".zip",
                kind.photos != "named",
                kind.needs_answers,
                kind.splits and kind.photos != "named",
            )
            for name, kind in FORMATS.items()
        ),
    )
}


def make_download(
    download: Download, rows_file: IO[bytes], photos: Sequence[IO[bytes]], split: str | None, scratch: Path
) -> Path:
    if split is not None and not download.splits:
        raise UsageError(f"{download.name} cannot be split")
    uploads, bundle, file = (
        scratch / "uploads",
        scratch / "questions",
        scratch / f"questions{download.suffix}",
    )
    uploads.mkdir()
    rows = _read_rows(_save(rows_file, scratch / "rows"))
    if download.name == "jsonl":
        return _write_rows(rows, file)

    # From here on a row's `image` is a path, so it becomes a bare name inside the scratch folder.
    taken: set[str] = set()
    rows = [replace(row, image=_free_name(row.image, taken)) for row in rows]
    if download.needs_photos:
        if len(photos) != len(rows):
            raise UsageError(
                f"send one photo for each row, in order: got {len(photos)} for {counted(len(rows), 'row')}"
            )
        for row, photo in zip(rows, photos, strict=True):
            _save(photo, uploads / str(row.image))

    if download.name == "jsonl-photos":
        _write_rows(_bundle_photos(rows, uploads, bundle), bundle / "questions.jsonl")
        return _zip(bundle, file)
    kind = FORMATS[download.name]
    folder, out = uploads, file if kind.suffix else bundle
    if kind.photos == "linked":  # paths on the server would be of no use
        rows, folder, out = _bundle_photos(rows, uploads, bundle), bundle, bundle / f"questions{kind.suffix}"
    source = folder / ".rows"  # no such file: it only says where relative names start
    export(lambda: rows, download.name, out, split=split, source=source, relative_to=folder, temporary=True)
    return file if out == file else _zip(bundle, file)


def _save(upload: IO[bytes], path: Path) -> Path:
    with path.open("wb") as file:
        shutil.copyfileobj(upload, file)
    return path


def _read_rows(path: Path) -> list[Result]:
    rows: list[Result] = []
    for row in read_results(path):
        if len(rows) == MAX_EXPORT_PHOTOS:
            raise UsageError(f"more than {MAX_EXPORT_PHOTOS} rows; use `cgvqg export` for these")
        rows.append(row)
    if not rows:
        raise UsageError("there are no rows")
    return rows


def _write_rows(rows: list[Result], path: Path) -> Path:
    path.write_text("".join(row.to_json() + "\n" for row in rows), encoding="ascii")
    return path


def _free_name(name: str | None, taken: set[str]) -> str:
    """Unique even without its suffix, which changes when a photo is copied as a JPEG."""
    bare = Path(re.sub(r'[<>:"|?*\t\r\n]', "_", PureWindowsPath(writable(name or "")).name).strip(". "))
    first = stem = bare.stem.encode()[:180].decode(errors="ignore") or "photo"
    copies = 1
    while stem.casefold() in taken:
        copies += 1
        stem = f"{first} ({copies})"
    taken.add(stem.casefold())
    return stem + (bare.suffix[:12] or ".jpg")


def _bundle_photos(rows: list[Result], uploads: Path, bundle: Path) -> list[Result]:
    (bundle / "photos").mkdir(parents=True)
    moved = [replace(row, image=f"photos/{Path(str(row.image)).stem}.jpg") for row in rows]
    for old, new in zip(rows, moved, strict=True):
        (bundle / str(new.image)).write_bytes(at_full_size(old, uploads / str(old.image)))
    return moved


def _zip(folder: Path, file: Path) -> Path:
    with ZipFile(file, "w") as archive:  # not compressed, since nearly all of it is JPEG
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder.parent))
    return file
