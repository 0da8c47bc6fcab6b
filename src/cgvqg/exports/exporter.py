"""Run one export: check every row and find every photo, and only then write."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from cgvqg.errors import CgvqgError, PhotoError, UsageError
from cgvqg.exports.formats import Format, find_format
from cgvqg.exports.replacing import check_replaceable, check_spares, remember
from cgvqg.exports.splits import NAMES, parse_split
from cgvqg.exports.spool import Part, Spool
from cgvqg.exports.text import writable
from cgvqg.files import written_whole
from cgvqg.results.photos import PhotoFinder
from cgvqg.results.rows import Question, Result
from cgvqg.spelling import counted


@dataclass(slots=True)
class Summary:
    paths: list[Path] = field(default_factory=list)
    photos: int = 0
    questions: int = 0
    unanswered: int = 0  # questions skipped
    missing: int = 0  # rows skipped
    parts: dict[str, int] = field(default_factory=dict)  # photos in each split

    def __str__(self) -> str:
        written = f"{counted(self.questions, 'question')} about {counted(self.photos, 'photo')}"
        lines = [f"Wrote {written} to {', '.join(map(str, self.paths))}."]
        if self.parts:
            lines.append(f"Photos: {', '.join(f'{size} in {name}' for name, size in self.parts.items())}.")
        if self.unanswered:
            lines.append(f"Skipped {counted(self.unanswered, 'question')} without an answer.")
        if self.missing:
            lines.append(f"Skipped {counted(self.missing, 'row')} whose photo was not found.")
        return "\n".join(lines)


def export(
    rows: Callable[[], Iterable[Result]],
    to: str,
    out: Path,
    *,
    images: Path | None = None,
    split: str | float | None = None,
    source: Path | None = None,
    relative_to: Path | None = None,
    skip_missing: bool = False,
    force: bool = False,
    temporary: bool = False,
) -> Summary:
    """`source` is the file that the rows come from. No record is kept of a `temporary` export."""
    kind = find_format(to)
    if split is not None and not kind.splits:
        raise UsageError(f"--split is for data sets, and {to} is not one")
    shares = None if split is None else parse_split(split)
    write = import_module(f"cgvqg.exports.writers.{kind.module}").write
    names = [None] if shares is None else NAMES[: len(shares)]
    targets = {name: _target(kind, out, name) for name in names}
    paths = list(dict.fromkeys(targets.values()))
    _check_targets(kind, paths, source, force)
    finder = PhotoFinder(images, beside=source.parent if source else Path())

    summary = Summary()
    with closing(Spool()) as spool, ExitStack() as stack:
        for row in rows():
            questions = [_tidy(question) for question in row.questions if question.text.strip()]
            if kind.needs_answers:
                summary.unanswered += sum(question.answer is None for question in questions)
                questions = [question for question in questions if question.answer]
            try:
                path, found = finder.find(row.image), True
                check_spares(paths, path, "the photo")
            except PhotoError as error:
                path, found = Path(row.image or ""), False
                if questions and kind.photos != "named":
                    if not skip_missing:
                        raise PhotoError(f"{error} (--skip-missing leaves such rows out)") from None
                    summary.missing += 1
                    continue
            if questions:
                name = os.path.relpath(path, relative_to) if found and relative_to else path
                row = replace(row, image=str(name) if row.image else None, questions=questions)
                spool.add(row, path, on_disk=found and (kind.photos == "embedded" or shares is not None))
                summary.questions += len(questions)
        _check_not_empty(summary, to)

        drafts: dict[Path, Path] = {}
        for part in [Part(spool)] if shares is None else spool.divide(shares):
            size, target = part.count_photos(), targets[part.name]
            summary.photos += size
            if part.name:
                summary.parts[part.name] = size
            # Loaders refuse an empty split in a folder. An empty file replaces the last export's.
            if size or kind.suffix:
                if target not in drafts:
                    drafts[target] = stack.enter_context(written_whole(target))
                write(part, drafts[target])
    summary.paths = list(drafts)
    if not temporary:
        for path in summary.paths:
            remember(path)
    return summary


def _target(kind: Format, out: Path, part: str | None) -> Path:
    return out.parent / f"{out.stem}.{part}{out.suffix}" if part and kind.suffix else out


def _check_targets(kind: Format, paths: list[Path], source: Path | None, force: bool) -> None:
    for path in paths:
        if kind.suffix and path.is_dir():
            raise UsageError(f"{path} is a folder, and this format writes a {kind.suffix} file")
        if not kind.suffix and path.is_file():
            raise UsageError(f"{path} is a file, and this format writes a folder")
    if source is not None:
        check_spares(paths, source, "the input")
    for path in paths:
        check_replaceable(path, force=force)
    check_spares(paths, Path.cwd(), "the working folder")


def _check_not_empty(summary: Summary, to: str) -> None:
    if summary.questions:
        return
    if summary.missing:
        raise CgvqgError("none of the photos was found; if they have moved, give their folder with --images")
    if summary.unanswered:
        raise CgvqgError(
            f"{to} needs answers, and no question has one ({summary.unanswered} skipped); "
            "use `cgvqg ask --answers`, or add them with `cgvqg answer`"
        )
    raise CgvqgError("there are no questions to export")


def _tidy(question: Question) -> Question:
    answer = question.answer
    answer = replace(answer, text=writable(answer.text.strip())) if answer and answer.text.strip() else None
    return replace(
        question,
        text=writable(question.text.strip()),
        category=writable(question.category.strip()),
        answer=answer,
    )
