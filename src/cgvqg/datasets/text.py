"""A data file's text, its JSON, or its JSON lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from bs4 import UnicodeDammit

from cgvqg.errors import CgvqgError
from cgvqg.files import read_at_most, unzipped

MAX_FILE_BYTES = 2 * 2**30  # four times COCO's largest annotation file

T = TypeVar("T")


def read_text(path: Path) -> str:
    with unzipped(path) as file:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise _too_large(path)
        content = read_at_most(file, MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise _too_large(path)
    if not content:
        raise CgvqgError(f"{path}: the file is empty")
    # By its byte-order mark, or else the first of these that fits. Excel on Windows saves the second.
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_json(path: Path, shape: type[T], what: str) -> T:
    """Decode only the fields that `shape` names, which keeps large files small in memory."""
    try:
        return msgspec.json.decode(read_text(path), type=shape, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise CgvqgError(f"{path}: not {what}: {error}") from None


def json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row with its line number."""
    for number, line in enumerate(lines(read_text(path)), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise CgvqgError(f"{path}, line {number}: not JSON ({getattr(error, 'msg', error)})") from None
        if not isinstance(row, dict):
            raise CgvqgError(f"{path}, line {number}: each line must be one JSON object")
        yield number, row


def lines(text: str) -> Iterator[str]:
    """Lines with their endings. Unlike str.splitlines, it makes no list and leaves U+2028 alone."""
    return (match[0] for match in re.finditer(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+", text))


def _too_large(path: Path) -> CgvqgError:
    return CgvqgError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**30} GB")
