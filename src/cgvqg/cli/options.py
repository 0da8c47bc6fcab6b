"""Options that several commands share. Each is a parameter's type: `model: Model = None`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class DeviceName(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"


Model = Annotated[
    Path | None,
    typer.Option(
        "--model", metavar="DIR", help="A model made by `cgvqg train`, in place of the bundled one."
    ),
]
Vision = Annotated[
    Path | None,
    typer.Option("--vision", metavar="DIR", help="A folder with the vision weights, in place of a download."),
]
Names = Annotated[
    Path | None,
    typer.Option("--names", metavar="FILE", help="More names to look for: one a line, as in: dunlin, bird."),
]
Device = Annotated[DeviceName, typer.Option("--device", help="Where the vision models run.")]
AnswererName = Annotated[
    str | None,
    typer.Option(
        "--answerer",
        metavar="local|boxes|URL",
        help="What answers: a local vision-language model (the default), the objects' boxes, or a server.",
    ),
]
AnswererModel = Annotated[
    str | None,
    typer.Option("--answerer-model", metavar="NAME", help="The server's model, or a folder with a SmolVLM."),
]
MinConfidence = Annotated[
    float | None,
    typer.Option("--min-confidence", metavar="P", help="Keep only answers at least this sure, from 0 to 1."),
]


def implied_answerer(
    name: str | None, model: str | None, min_confidence: float | None, answers: bool = False
) -> str | None:
    """Any option about answers turns them on."""
    return "local" if name is None and (answers or model is not None or min_confidence is not None) else name
