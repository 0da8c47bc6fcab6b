"""A trained question model, run by ONNX Runtime."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cgvqg.arrays import Array
from cgvqg.questions.beam import Beam
from cgvqg.questions.checks.vetting import FILE, Vetting
from cgvqg.questions.config import END, ModelConfig
from cgvqg.runtime import Session
from cgvqg.vision.regions import Regions, geometry


@dataclass(frozen=True)
class Reading:
    """What the encoder makes of one photo."""

    selector: Array  # by category, with its prior taken out
    interest: Array  # by category and region: the log probability that someone asks this about that
    start: Array  # by category
    gates: Array  # by category and region
    chance: Array  # by word: the probability that someone mentions it
    support: Array  # by word: that chance over its usual one where the thing is there
    familiarity: Array  # positive if the photo is like some that the model learned from
    witness: Array  # by region: the logit that its label is right, going by its appearance


class QuestionModel:
    def __init__(self, folder: Path, config: ModelConfig, threads: int | None) -> None:
        self.vocabulary = config.vocabulary
        self.vetting = Vetting(folder / FILE, self.vocabulary.words) if (folder / FILE).exists() else None
        self._labels = {label: number for number, label in enumerate(config.vocabulary.labels)}
        self._encoder = Session(folder / "encoder.onnx", threads=threads)
        self.generator = Session(folder / "generator.onnx", threads=threads)
        self._answers = Session(folder / "answers.onnx", threads=1)

    def read(self, regions: Regions) -> Reading:
        labels = np.array([self._labels.get(label, 0) for label in regions.labels])
        places = geometry(labels, regions.boxes, np.ones(len(labels), bool))
        appearance = np.asarray(regions.appearance, np.float32)
        return Reading(*self._encoder(labels=labels, geometry=places, appearance=appearance))

    def guess_answers(self, beams: Sequence[Beam]) -> tuple[Array, Array]:
        """Each question's answer probabilities: with the photo, and blind."""
        words = np.zeros((len(beams), 1 + max(len(beam.words) for beam in beams)), np.int64)
        for row, beam in zip(words, beams, strict=True):
            row[: len(beam.words) + 1] = *beam.words, END
        seeing, blind = self._answers(state=np.array([beam.state for beam in beams]), words=words)
        return seeing, blind
