"""`cgvqg ask`: questions about photos and folders of photos."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from cgvqg.cli.endings import saying_how_far
from cgvqg.cli.options import (
    AnswererModel,
    AnswererName,
    Device,
    DeviceName,
    MinConfidence,
    Model,
    Names,
    Vision,
    implied_answerer,
)
from cgvqg.errors import UsageError
from cgvqg.files import EXAMPLES

EXAMPLE = EXAMPLES / "coffee.jpg"
MAX_WORKERS = 1024


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"


def command(
    paths: Annotated[
        list[Path] | None,
        # Typer's own check would end the whole run at one unreadable photo.
        typer.Argument(metavar="PATH", readable=False, help="Photos, and folders to search for photos."),
    ] = None,
    n: Annotated[
        int | None,
        typer.Option("-n", metavar="N", help="The N best questions. By default, the photo decides how many."),
    ] = None,
    category: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Ask only this kind of question, such as color. Repeatable."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="M", help="The score, from 0 to 1, over which a category is asked."),
    ] = None,
    about: Annotated[
        str | None,
        typer.Option(metavar="LABEL|INDEX", help="Ask only about this object, such as dog or 0."),
    ] = None,
    objects: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own boxes, as COCO JSON, in place of the detector's."),
    ] = None,
    names: Names = None,
    read: Annotated[
        bool, typer.Option("--read", help="Also ask what signs say, and about numbers on buses and shirts.")
    ] = False,
    level: Annotated[
        str | None,
        typer.Option(metavar="easy|medium|hard", help="Ask only at this level. By default, easy and medium."),
    ] = None,
    answers: Annotated[
        bool | None,
        typer.Option(
            "--answers/--no-answers",
            help="Have a language model answer what the facts leave open (the next three options imply it), "
            "or leave all answers out.",
        ),
    ] = None,
    answerer: AnswererName = None,
    answerer_model: AnswererModel = None,
    min_confidence: MinConfidence = None,
    form: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default text, or jsonl with -o."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write here. The same command resumes the file."),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Skip these photos or folders, such as '*_small.jpg'. Repeatable."),
    ] = None,
    model: Model = None,
    vision: Vision = None,
    device: Device = DeviceName.CPU,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_WORKERS, help="Photos at once. By default, one a core."),
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
    ] = None,
    example: Annotated[bool, typer.Option("--example", help="Ask about a bundled photo.")] = False,
) -> None:
    """Ask questions about photos."""
    paths = [*([EXAMPLE] if example else []), *(paths or [])]
    if not paths:
        raise UsageError("name a photo or a folder, or try: cgvqg ask --example")
    if cluster is not None and workers is not None:
        raise UsageError("--workers does not apply to --cluster, which uses every thread of its Dask workers")
    if answers is False and implied_answerer(answerer, answerer_model, min_confidence):
        raise UsageError("--no-answers cannot be used with --answerer, --answerer-model or --min-confidence")

    from cgvqg.batch.collection import ask_collection
    from cgvqg.batch.job import Job
    from cgvqg.batch.progress import Tally
    from cgvqg.request import label_or_index
    from cgvqg.results.output import check_name

    job = Job(
        model=model and model.absolute(),
        vision=vision and vision.absolute(),
        device=device.value,
        n=n,
        categories=tuple(category) if category else None,
        threshold=threshold,
        about=label_or_index(about),
        objects=objects and objects.absolute(),
        names=names and names.absolute(),
        read=read,
        level=level,
        answers=answers is not False,
        answerer=implied_answerer(answerer, answerer_model, min_confidence, bool(answers)),
        answerer_model=answerer_model,
        min_confidence=min_confidence,
    )
    text = form is Format.TEXT or (form is None and output is None)
    file = None if output == Path("-") else output
    if file and form is None:
        check_name(file)
    tally = Tally()
    try:
        with saying_how_far(tally, resumable=file is not None and not text):
            ask_collection(
                paths,
                job,
                tally,
                file=file,
                text=text,
                workers=workers,
                cluster=cluster,
                exclude=exclude or (),
            )
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        _leave(1 if tally.failed else 0)
    except typer.Exit as stop:
        _leave(stop.exit_code)
    if file or tally.failed or tally.done > 1:
        print(f"cgvqg: {tally}", file=sys.stderr)
    if tally.failed:
        raise typer.Exit(1)


def _leave(status: int) -> NoReturn:
    """End now. Every row is flushed, and a normal exit would wait for photos whose rows nobody will take."""
    sys.stderr.flush()
    os._exit(status)
