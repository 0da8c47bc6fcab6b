"""Tell which layout a data set has, and hand it to its reader."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cgvqg.datasets import vqa
from cgvqg.datasets.dataset import Collector, Dataset
from cgvqg.datasets.finder import NameMatcher
from cgvqg.datasets.rows import read_rows
from cgvqg.datasets.tables import table_rows
from cgvqg.datasets.text import json_lines
from cgvqg.errors import CgvqgError, UsageError
from cgvqg.images.moved import MovedPhotos

_JSON_LINES = (".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv")
_SPLITS = ("train", "val", "test")  # also inside a name: an export writes set.train.csv


def splits(path: Path | str) -> list[str]:
    """The names of a folder's splits. A single file has none."""
    return sorted(_split_files(Path(path))) if Path(path).is_dir() else []


def read_dataset(
    path: Path | str, images: Path | str | None = None, split: str | None = None, *, need_photos: bool = True
) -> Dataset:
    """Read a file, or one split of a folder: by default `train`, or the only one.

    An image with neither a photo nor objects is skipped, unless `need_photos` is false.
    """
    file = _data_file(Path(path), split)
    moved = None if images is None else MovedPhotos(Path(images))
    kind = _kind(file)
    homes = [moved.folder, file.parent] if moved else [file.parent]
    below = [".", "images", "Images", "photos"]
    if kind == ".json":
        below = vqa.photo_folders(file) + below
        if file.absolute().parent.name == "Questions":
            homes.append(file.absolute().parent.parent)
    collector = Collector(file, NameMatcher([home / sub for home in homes for sub in below], moved))
    if kind == ".json":
        vqa.read_vqa(file, collector)
    else:
        read_rows(file, file_rows(file), collector)
    dataset = collector.dataset(need_photos)
    if not dataset.examples:
        raise CgvqgError(f"nothing to use in {dataset.report}")
    return dataset


def file_rows(file: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """The rows of a table or of JSON Lines, each with its line number."""
    if _kind(file) in _JSON_LINES:
        return json_lines(file)
    if _kind(file) in (*_TABLES, ".txt"):
        return table_rows(file)
    raise CgvqgError(f"{file}: rows are read from .jsonl, .csv and .tsv files; save a spreadsheet as CSV")


def _data_file(path: Path, split: str | None) -> Path:
    if not path.exists():
        raise CgvqgError(f"{path}: no such file or folder")
    if not path.is_dir():
        if split is not None:
            raise UsageError(f"{path}: a single file has no splits; to choose {split!r}, name its folder")
        return path
    files = _split_files(path)
    if not files:
        raise CgvqgError(f"{path}: holds no .jsonl, .csv or .tsv file, and no VQA or TDIUC questions")
    if split is None:
        split = next(iter(files)) if len(files) == 1 else "train"
    if split not in files:
        raise UsageError(f"{path}: has no split {split!r}, only {', '.join(sorted(files))}")
    file, *others = files[split]
    if others:
        raise UsageError(
            f"{path}: both {file.name} and {others[0].name} could be the split {split!r}; name one of them"
        )
    return file


def _split_files(folder: Path) -> dict[str, list[Path]]:
    if questions := vqa.question_files(folder):
        return {split: [file] for split, file in questions.items()}
    files: dict[str, list[Path]] = {}
    for file in sorted(folder.iterdir()):
        if _kind(file) in _JSON_LINES + _TABLES and not file.name.startswith("."):
            words = file.name.split(".")
            files.setdefault(next((word for word in words if word in _SPLITS), words[0]), []).append(file)
    return files


def _kind(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix
