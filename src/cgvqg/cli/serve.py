"""`cgvqg serve`: the page and the HTTP API."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cgvqg.cli.options import (
    AnswererModel,
    AnswererName,
    Device,
    DeviceName,
    MinConfidence,
    Model,
    Vision,
    implied_answerer,
)
from cgvqg.errors import UsageError, missing_extra

HOST = "Any but this machine's own needs a token: CGVQG_TOKEN, or else a new one, printed with the address."
RESULTS = "A file from `cgvqg ask -o` to review. Edits are saved to it."


def command(
    results: Annotated[Path | None, Argument(help=RESULTS, metavar="[RESULTS.jsonl]")] = None,
    images: Annotated[Path | None, Option(metavar="DIR", help="Where the file's photos are now.")] = None,
    host: Annotated[str, Option(metavar="H", help=HOST)] = "127.0.0.1",
    port: Annotated[int, Option(metavar="P", min=0, max=65535, help="0 takes a free one.")] = 8000,
    model: Model = None,
    vision: Vision = None,
    device: Device = DeviceName.CPU,
    answerer: AnswererName = None,
    answerer_model: AnswererModel = None,
    min_confidence: MinConfidence = None,
    max_upload_mb: Annotated[int, Option(metavar="MB", min=1, help="The largest upload.")] = 100,
    queue: Annotated[int, Option(metavar="N", min=1, help="Requests held at once; more get 503.")] = 64,
) -> None:
    """Start a page for reviewing and correcting questions, and an HTTP API."""
    if not all(map(find_spec, ("fastapi", "uvicorn", "python_multipart"))):
        raise missing_extra("cgvqg serve", "serve")
    if images and not results:
        raise UsageError("--images says where the photos of a results file are: give that file too")

    from cgvqg.batch.job import Job
    from cgvqg.web.server import serve

    job = Job(
        model=model,
        vision=vision,
        device=device.value,
        answerer=implied_answerer(answerer, answerer_model, min_confidence),
        answerer_model=answerer_model,
        min_confidence=min_confidence,
    )
    serve(job, host, port, results=results, images=images, upload_mb=max_upload_mb, queue=queue)
