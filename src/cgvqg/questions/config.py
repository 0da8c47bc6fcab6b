"""A model folder's config.json: the network's sizes, and the names behind its numbers."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from cgvqg.errors import CgvqgError

FORMAT = 2
BUNDLED = Path(__file__).parent.parent / "model"
CONFIG, WEIGHTS = "config.json", "weights.safetensors"
DIGITS = 12  # of each photo's digest, in the training record

# The first words of every vocabulary.
SPECIAL_WORDS = ("<pad>", "<start>", "<end>")
PAD, START, END = range(3)
UNKNOWN_LABEL = "<unknown>"
OWN = ""  # the aspect of a training question that fits none of the table's


@dataclass(frozen=True)
class Architecture:
    system: str = "cgvqg"
    appearance_width: int = 384
    width: int = 256
    layers: int = 3
    heads: int = 4
    feed_forward: int = 768
    word_width: int = 256
    lstm_width: int = 384
    dropout: float = 0.1
    appearance_rank: int = 0  # if not 0, appearance passes as this many principal components
    appearance_noise: float = 0.0  # added to those in training
    tfidf: bool = True
    # Our additions to the paper.
    labelled_regions: bool = True  # a region is its label, box and appearance, and the whole photo is one
    guided: bool = True  # normalized pooling, a focus object, and a fact to word


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    categories: list[str]
    labels: list[str]
    # Each aspect that it has learned to word, with the numbers of the forms. The first stands for no aspect.
    aspects: dict[str, list[int]] = field(default_factory=dict)
    # By category: the share of questions that fit no aspect, without a slot for a thing and with one.
    own_shares: dict[str, tuple[float, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class ModelConfig:
    format: int
    name: str  # the preset and a hash of the weights; `meta.model` begins with it
    features: str
    architecture: Architecture
    vocabulary: Vocabulary
    training: dict[str, Any]

    @property
    def reads_dino(self) -> bool:
        return "dinov2" in self.features

    def write(self, folder: Path) -> None:
        (folder / CONFIG).write_bytes(msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n")


def model_folder(model: str | Path | None) -> Path:
    return BUNDLED if model is None or str(model) == "default" else Path(model)


@dataclass(frozen=True)
class _Versioned:
    format: int


def read_config(folder: Path) -> ModelConfig:
    path = folder / CONFIG
    try:
        text = path.read_bytes()
        if (version := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
            raise CgvqgError(f"{folder}: the model has format {version}, which needs a newer cgvqg")
        return msgspec.json.decode(text, type=ModelConfig)
    except OSError as error:
        raise CgvqgError(f"{folder}: not a model folder: {CONFIG}: {error.strerror}") from None
    except msgspec.DecodeError as error:
        raise CgvqgError(f"{path}: not a cgvqg model's config: {error}") from None
