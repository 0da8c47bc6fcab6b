"""`cgvqg answer`: add answers to a results file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cgvqg.cli.endings import saying_how_far
from cgvqg.cli.options import AnswererModel, AnswererName, MinConfidence, Vision
from cgvqg.errors import UsageError
from cgvqg.files import is_gzip
from cgvqg.spelling import counted


def command(
    results: Annotated[Path, typer.Argument(metavar="RESULTS.jsonl", help="Rows from `cgvqg ask`.")],
    output: Annotated[
        Path,
        typer.Option("-o", "--output", metavar="FILE", help="Write here. It may be the results file itself."),
    ],
    answerer: AnswererName = None,
    answerer_model: AnswererModel = None,
    min_confidence: MinConfidence = None,
    images: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the photos have moved to.")
    ] = None,
    vision: Vision = None,
) -> None:
    """Answer the questions in a results file that have no answer yet."""
    if output == Path("-"):
        raise UsageError("-o needs a file's name")

    from cgvqg.batch.job import Job
    from cgvqg.batch.progress import Tally
    from cgvqg.batch.refill import answer_file
    from cgvqg.results.output import check_name
    from cgvqg.results.photos import PhotoFinder

    if not output.exists():
        check_name(output.with_suffix("") if is_gzip(output) else output)
    job = Job(vision=vision, answerer=answerer, answerer_model=answerer_model, min_confidence=min_confidence)
    finder, tally = PhotoFinder(images, beside=results.parent), Tally()
    with saying_how_far(tally, resumable=True):
        answered, asked = answer_file(results, output, job.load_answerer, finder, tally)
    print(f"cgvqg: {tally}; {answered:,} of {counted(asked, 'question')} with an answer", file=sys.stderr)
    if tally.failed:
        print(
            "cgvqg: the rows that failed are kept as they were; another run tries them again", file=sys.stderr
        )
        raise typer.Exit(1)
