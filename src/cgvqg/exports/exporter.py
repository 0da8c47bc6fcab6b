"""Run one export: check every row and find every photo, and only then write."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from cgvqg.database import temporary_database
from cgvqg.errors import CgvqgError, UsageError
from cgvqg.exports.drafts import drafted
from cgvqg.exports.formats import FORMATS, Format, Style, find_format
from cgvqg.exports.gathering import Gatherer
from cgvqg.exports.near_copies import near_copies
from cgvqg.exports.photos import reduction
from cgvqg.exports.replacing import check_targets, existing, remember
from cgvqg.exports.selection import Selection
from cgvqg.exports.splits import NAMES, parse_split
from cgvqg.exports.spool import Part, Spool
from cgvqg.exports.summary import LeftOut, Summary
from cgvqg.files import absolute
from cgvqg.results.photos import PhotoFinder
from cgvqg.results.rows import Result
from cgvqg.spelling import counted

Writer = Callable[[Part, Path], None]


def export(
    rows: Callable[[], Iterable[Result]],
    to: str,
    out: Path,
    *,
    selection: Selection | None = None,
    style: Style | None = None,
    images: Path | None = None,
    split: str | float | None = None,
    source: Path | None = None,
    relative_to: Path | None = None,
    skip_missing: bool = False,
    force: bool = False,
    temporary: bool = False,
) -> Summary:
    """`source` is the file that the rows come from. A `temporary` export leaves no record, and no list."""
    selection, style = selection or Selection(), style or Style()
    kind = find_format(to, style)
    if split is not None and not kind.splits:
        raise UsageError(f"--split is for data sets, and {to} is not one")
    shares = None if split is None else parse_split(split)
    write = _writer(kind)
    names = [None] if shares is None else NAMES[: len(shares)]
    targets = {name: _beside(out, name) if name and kind.suffix else out for name in names}
    paths = list(dict.fromkeys(targets.values()))
    check_targets(paths, kind.suffix, source, force)
    key = _beside(out, "key") if kind.key else None
    listing = None if temporary else Path(f"{absolute(out) if out.name in ('', '..') else out}.left-out.csv")
    companions = [path for path in (key, listing) if path]
    check_targets(companions, ".csv", source, force)

    summary = Summary()
    with ExitStack() as stack:
        left_out = LeftOut(stack.enter_context(temporary_database()), summary)
        gatherer = Gatherer(
            kind,
            replace(selection, answered_only=True) if kind.needs_answers else selection,
            PhotoFinder(images, beside=source.parent if source else Path()),
            existing([*paths, *companions]),
            left_out,
            relative_to,
            skip_missing,
            splitting=shares is not None,
        )
        spool, categories = gatherer.gather(rows(), stack)
        summary.questions = spool.questions
        if unknown := [name for name in selection.categories if name not in categories]:
            known = ", ".join(sorted(categories)[:30])
            summary.notes.append(f"No question has the category {' or '.join(unknown)}; there are {known}.")
        _check_not_empty(summary, kind, to)

        whole = Part(spool, None, style, out.stem)
        drafts: dict[Path, Path] = {}

        def draft(target: Path) -> Path:
            if target not in drafts:
                drafts[target] = stack.enter_context(drafted(target))
            return drafts[target]

        for part in [whole] if shares is None else _divide(whole, shares, summary):
            size = part.count_photos()
            summary.photos += size
            if part.name:
                summary.parts[part.name] = size
            # Loaders refuse an empty split in a folder. An empty file replaces the last export's.
            if size or kind.suffix:
                write(part, draft(targets[part.name]))
        if key and kind.key and any(item.answered() for item in whole):
            _writer(FORMATS[kind.key])(whole, draft(key))
        elif key:
            summary.notes.append("There is no key, since no question has an answer.")
        if kind.suffix is None:
            _note_reduced(spool, summary)
        summary.paths = list(drafts)
        if listing and left_out:
            left_out.write(draft(listing))
            summary.left_out_list = listing
    for path in companions:
        if path not in drafts:
            path.unlink(missing_ok=True)  # the last export's would mislead
    if not temporary:
        for path in drafts:
            remember(path)
    return summary


def _writer(kind: Format) -> Writer:
    write: Writer = import_module(f"cgvqg.exports.writers.{kind.module}").write
    return write


def _beside(out: Path, word: str) -> Path:
    return out.parent / f"{out.stem}.{word}{out.suffix}"


def _divide(whole: Part, shares: list[float], summary: Summary) -> list[Part]:
    firsts = near_copies(whole.spool.distinct_photos())
    if copies := sum(first != number for number, first in enumerate(firsts)):
        summary.notes.append(f"Kept {counted(copies, 'photo')} in the split of another that looks the same.")
    return [replace(whole, name=name) for name in whole.spool.divide(shares, firsts)]


def _note_reduced(spool: Spool, summary: Summary) -> None:
    if names := [path.name for path, *size in spool.large_photos() if reduction(*size) > 1]:
        shown = ", ".join(names[:3]) + ", ..." * (len(names) > 3)
        summary.notes.append(f"Reduced {counted(len(names), 'photo')} too large for loaders: {shown}.")


def _check_not_empty(summary: Summary, kind: Format, to: str) -> None:
    if summary.questions:
        return
    if summary.missing:
        raise CgvqgError("none of the photos was found; if they have moved, give their folder with --images")
    if summary.unanswered and len(summary.questions_left_out) == 1:
        raise CgvqgError(
            f"{to if kind.needs_answers else 'this export'} needs answers, and no question has one "
            f"({summary.unanswered} skipped); use `cgvqg ask --answers`, or add them with `cgvqg answer`"
        )
    raise CgvqgError(
        "\n".join(["there are no questions to export", *summary.notes, *summary.left_out_lines()])
    )
