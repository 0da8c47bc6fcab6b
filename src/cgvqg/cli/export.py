"""`cgvqg export`: turn a results file into a data set, a quiz or a spreadsheet."""

import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cgvqg.cli.options import MinConfidence

TO = "llava, messages, vqa, label-studio, anki, moodle, html, html-key, csv or jsonl."
SPLIT = "Divide a data set by photo: the share for validation (0.1), or train/val/test (80/10/10)."
ROWS = "A file from `cgvqg ask -o`, our CSV after editing, or Label Studio's JSON export."

Rows = Annotated[Path, Argument(help=ROWS, metavar="RESULTS.jsonl")]
Force = Annotated[
    bool, Option("--force", help="Replace an output that cgvqg did not write, or that has changed.")
]


def command(
    results: Rows,
    to: Annotated[str, Option(help=TO, metavar="FORMAT")],
    output: Annotated[
        Path, Option("--output", "-o", help="A folder for messages, vqa and label-studio; else a file.")
    ],
    min_confidence: MinConfidence = None,
    category: Annotated[
        list[str] | None, Option(help="Keep only this category. May be repeated.", metavar="NAME")
    ] = None,
    level: Annotated[
        list[str] | None, Option(help="Keep only this level. May be repeated.", metavar="easy|medium|hard")
    ] = None,
    answered_only: Annotated[bool, Option("--answered-only", help="Keep only answered questions.")] = False,
    balance: Annotated[
        bool, Option("--balance", help="Thin the set, so that a question's words do not give its answer.")
    ] = False,
    split: Annotated[str | None, Option(help=SPLIT, metavar="SHARES")] = None,
    brief: Annotated[
        bool, Option("--brief", help="In llava and messages, ask for a word or a phrase.")
    ] = False,
    multiple_choice: Annotated[
        bool, Option("--multiple-choice", help="In llava, messages and html, offer options.")
    ] = False,
    title: Annotated[
        str | None, Option(help="The name of a worksheet, a deck or a Moodle category.", metavar="TEXT")
    ] = None,
    images: Annotated[Path | None, Option(help="Where the photos have moved to.", metavar="DIR")] = None,
    relative_to: Annotated[
        Path | None, Option(help="Give the photos' paths from this folder.", metavar="DIR")
    ] = None,
    skip_missing: Annotated[
        bool, Option("--skip-missing", help="Leave out photos that are gone or have changed.")
    ] = False,
    force: Force = False,
) -> None:
    """Turn results into a data set, a quiz or a spreadsheet."""
    from cgvqg.corrections import read_rows
    from cgvqg.exports import Selection, Style, export

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinding removes the draft
    summary = export(
        lambda: read_rows(results),
        to.lower(),
        output,
        selection=Selection(min_confidence, category or (), level or (), answered_only, balance),
        style=Style(title, brief, multiple_choice),
        images=images,
        split=split,
        source=results,
        relative_to=relative_to,
        skip_missing=skip_missing,
        force=force,
    )
    print(summary, file=sys.stderr)
