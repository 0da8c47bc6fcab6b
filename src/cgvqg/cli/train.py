"""`cgvqg train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cgvqg.cli.options import Vision
from cgvqg.errors import missing_extra

PRESET_HELP = (
    "default, or a system of the paper's table: plain, no-tfidf, grnn-vgg, grnn-rcnn or qt. "
    "At the paper's size: paper, paper-no-tfidf and so on."
)


def command(
    data: Annotated[Path, Argument(help="A data set: a folder, or a CSV, JSON or JSON Lines file.")],
    out: Annotated[Path, Option(metavar="DIR", help="The model folder to write.")],
    images: Annotated[Path | None, Option(metavar="DIR", help="Where the data set's photos are.")] = None,
    preset: Annotated[str | None, Option(metavar="NAME", help=PRESET_HELP)] = None,
    init: Annotated[str | None, Option(metavar="DIR|default", help="Fine-tune this model.")] = None,
    only_aspects: Annotated[
        bool,
        Option(
            "--only-aspects", help="Learn to write only questions that fit an aspect, and so have answers."
        ),
    ] = False,
    features: Annotated[
        list[Path] | None,
        Option(metavar="TSV", help="Bottom-up object features, for the paper's systems. Repeatable."),
    ] = None,
    visualbert: Annotated[
        Path | None, Option(metavar="DIR", help="A VisualBERT checkpoint, in place of a download.")
    ] = None,
    vision: Vision = None,
    seed: Annotated[int, Option(min=0, max=2**32, help="Seeds every random choice.")] = 0,
    epochs: Annotated[
        int | None, Option(min=1, help="Passes over the data, in place of the preset's.")
    ] = None,
    max_steps: Annotated[int | None, Option(min=1, help="Stop after this many batches.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the model in --out.")] = False,
) -> None:
    """Train a model. After an interruption, the same command resumes."""
    try:
        from cgvqg.training.job import Job
        from cgvqg.training.run import train
    except ModuleNotFoundError:
        raise missing_extra("cgvqg train", "train") from None
    schedule = seed, epochs, max_steps
    sources = tuple(features or ()), visualbert, vision
    train(Job(data, out, images, preset, init, *schedule, overwrite, *sources, only_aspects))
