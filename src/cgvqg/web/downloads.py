"""Make the file that the page downloads, from rows and their photos, in a scratch folder."""

import asyncio
import hashlib
import os
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from starlette.responses import Response

from cgvqg.errors import CgvqgError, UsageError
from cgvqg.exports import FORMATS, export
from cgvqg.exports.photos import at_full_size
from cgvqg.exports.text import writable
from cgvqg.spelling import counted
from cgvqg.web.rows import Row
from cgvqg.web.scratch import scratch_folder, sent_once

WITH_PHOTOS = "-photos"

_exporting = ThreadPoolExecutor(1)  # an export takes every core itself


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    title: str
    purpose: str
    suffix: str
    needs_photos: bool
    needs_answers: bool = False
    splits: bool = False


def _downloads() -> dict[str, Download]:
    plain = [Download("jsonl", "JSON Lines", "For cgvqg train and export", ".jsonl", False)]
    for name, kind in FORMATS.items():
        suffix = kind.suffix if kind.suffix and kind.photos != "linked" else ".zip"
        needs_photos = kind.photos != "named"
        splits = kind.splits and needs_photos
        plain.append(
            Download(name, kind.title, kind.purpose, suffix, needs_photos, kind.needs_answers, splits)
        )
    downloads = {}
    for each in plain:
        downloads[each.name] = each
        if not each.needs_photos:
            name, title, purpose = (
                each.name + WITH_PHOTOS,
                f"{each.title} with photos",
                "The same, in one archive",
            )
            downloads[name] = Download(name, title, purpose, ".zip", True, each.needs_answers)
    return downloads


DOWNLOADS = _downloads()


def find_download(name: str) -> Download:
    if name not in DOWNLOADS:
        raise UsageError(f"there is no format {name!r}; choose from {', '.join(DOWNLOADS)}")
    return DOWNLOADS[name]


async def send_download(
    download: Download, rows: list[Row], photos: Sequence[IO[bytes] | Path], split: str | None
) -> Response:
    if split is not None and not download.splits:
        raise UsageError(f"{download.name} cannot be split")
    if download.needs_photos and len(photos) != len(rows):
        got = f"got {len(photos)} for {counted(len(rows), 'row')}"
        raise UsageError(f"send one photo for each row, in order: {got}")

    def work() -> IO[bytes]:
        with scratch_folder() as scratch:
            try:
                made = _make(download, rows, photos, split, scratch)
            except (CgvqgError, OSError) as error:
                raise UsageError(str(error).replace(f"{scratch}{os.sep}", "")) from None
            file = TemporaryFile()  # noqa: SIM115
            with made.open("rb") as source:
                shutil.copyfileobj(source, file)
            return file

    file = await asyncio.wrap_future(_exporting.submit(work))
    return sent_once(file, "application/octet-stream", f"questions{download.suffix}")


def without_root(row: Row) -> Row:
    """An uploaded row's `image` must not lead an export to the server's own files."""
    path = PureWindowsPath(writable(row.result.image or ""))
    parts = [part for part in path.parts[bool(path.anchor) :] if part.strip(". ")]
    return row.replace(image="/".join(parts).replace(":", "_") or "photo.jpg")


def _make(
    download: Download, rows: list[Row], photos: Sequence[IO[bytes] | Path], split: str | None, scratch: Path
) -> Path:
    folder, bundle = scratch / "uploads", scratch / "questions"
    file = out = scratch / f"questions{download.suffix}"
    folder.mkdir()
    if download.needs_photos:
        rows = [row.replace(image=name) for row, name in zip(rows, _file_names(rows), strict=True)]
        for row, photo in zip(rows, photos, strict=True):
            with photo.open("rb") if isinstance(photo, Path) else photo as source:
                (folder / str(row.result.image)).write_bytes(source.read())

    name = download.name.removesuffix(WITH_PHOTOS)
    kind = FORMATS.get(name)
    if name != download.name or (kind and kind.photos == "linked"):  # paths on the server would be of no use
        rows, folder = _bundle_photos(rows, folder, bundle), bundle
        out = bundle / f"questions{kind.suffix if kind else '.jsonl'}"
    elif kind and not kind.suffix:
        out = bundle
    if kind is None:
        out.write_bytes(b"".join(row.to_line() + b"\n" for row in rows))
    else:
        export(
            lambda: [row.result for row in rows],
            name,
            out,
            split=split,
            source=folder / ".rows",  # no such file: it only says where relative names start
            relative_to=folder if download.needs_photos else None,
            temporary=True,
        )
    return file if out == file else _zip(bundle, file)


def _file_names(rows: list[Row]) -> list[str]:
    """Bare names, unique even without the suffix, which changes when a photo is copied as a JPEG."""
    names = (PureWindowsPath(writable(row.result.image or "")).name for row in rows)
    bare = [Path(re.sub(r'[<>:"|?*\t\r\n]', "_", name).strip(". ")) for name in names]
    stems = [path.stem.encode()[:180].decode(errors="ignore") or "photo" for path in bare]
    # A made-up name is never another photo's real one.
    reserved, given, unique = {stem.casefold() for stem in stems}, set[str](), []
    for path, first in zip(bare, stems, strict=True):
        stem, copies = first, 1
        while stem.casefold() in given or (copies > 1 and stem.casefold() in reserved):
            copies += 1
            stem = f"{first} ({copies})"
        given.add(stem.casefold())
        unique.append(stem + (path.suffix[:12] or ".jpg"))
    return unique


def _bundle_photos(rows: list[Row], uploads: Path, bundle: Path) -> list[Row]:
    (bundle / "photos").mkdir(parents=True)
    moved = []
    for row in rows:
        original = uploads / str(row.result.image)
        copy, name = at_full_size(row.result, original), f"photos/{original.stem}.jpg"
        (bundle / name).write_bytes(copy)
        moved.append(row.replace(image=name, digest=hashlib.sha256(copy).hexdigest()))
    return moved


def _zip(folder: Path, file: Path) -> Path:
    with ZipFile(file, "w") as archive:  # not compressed, since nearly all of it is JPEG
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder.parent))
    return file
