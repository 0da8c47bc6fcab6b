"""Scores that would flatter a system: against its own questions, or on photos that it was trained on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from cgvqg.datasets import Dataset
from cgvqg.datasets.examples import Example
from cgvqg.datasets.finder import is_coco_name
from cgvqg.datasets.text import read_json
from cgvqg.errors import CgvqgError, PhotoError
from cgvqg.evaluation.systems import System
from cgvqg.images.photo import digest_of
from cgvqg.questions.config import BUNDLED, CONFIG, DIGITS

MADE_BY_A_MODEL = (
    "The references are a model's questions, not people's: the scores show only how alike the two are."
)
COCO_IN_TRAINING = (
    "The bundled model was trained on most of COCO's 2014 photos, which VQA and TDIUC use. "
    "If these are among them, its scores are inflated: train a model on the train split instead."
)


class _Training(msgspec.Struct):
    photos: frozenset[str] = frozenset()


class _Config(msgspec.Struct):
    name: str
    training: _Training


def check_references(dataset: Dataset, system: System, examples: Sequence[Example]) -> None:
    """Refuse references that are the system's own questions."""
    shared = references = asked = 0
    for example in examples:
        human = {question.text for question in example.questions}
        rows = (system.equal.get(example.key), system.own.get(example.key))
        texts = {question.text for row in rows if row for question in row.questions}
        shared, references, asked = shared + len(human & texts), references + len(human), asked + len(texts)
    share = shared / max(1, min(references, asked))
    # An export to a table does not say where it came from. People seldom agree with a model word for word.
    if share >= 0.5 if dataset.report.generated else _model_of(system) and share >= 0.8 and shared >= 5:
        raise CgvqgError(
            f"{dataset.report.source}: these references are the output of {system.name} itself "
            f"({share:.0%} agree word for word), so its scores would mean nothing; give people's questions"
        )


def training_notes(
    systems: Sequence[System], models: Sequence[Path], examples: Sequence[Example]
) -> Iterator[str]:
    """`models` are the folders of those that were run. Results of the bundled model are recognized too."""
    configs = [read_json(folder / CONFIG, _Config, "a model's config") for folder in (BUNDLED, *models)]
    digests = None
    for system in systems:
        if photos := next((x.training.photos for x in configs if _is_of(system, x)), None):
            digests = digests or list(_digests(examples))
            if seen := sum(digest in photos for digest in digests):
                yield (
                    f"{system.name} was trained on {seen:,} of these {len(examples):,} photos, "
                    "so its scores are inflated: score it on photos that were held out."
                )
    # A resized copy has another digest, and most of COCO taught through its boxes alone.
    if any(_is_of(system, configs[0]) for system in systems) and any(
        e.photo and is_coco_name(e.photo.name) for e in examples
    ):
        yield COCO_IN_TRAINING


def _model_of(system: System) -> str | None:
    return next((row.model for row in system.equal.values()), None)


def _is_of(system: System, config: _Config) -> bool:
    """A row names its model, then a hash of the tables."""
    return f"{_model_of(system)}-".startswith(f"{config.name}-")


def _digests(examples: Sequence[Example]) -> Iterator[str]:
    for example in examples:
        with suppress(PhotoError):
            if example.photo:
                yield digest_of(example.photo)[:DIGITS]
