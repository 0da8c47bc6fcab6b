"""Open the feature source that a preset or a trained model names."""

import os
from pathlib import Path

import torch

from cgvqg.errors import CgvqgError
from cgvqg.questions.config import ModelConfig
from cgvqg.training.features import DinoFeatures, FeatureSource
from cgvqg.training.paper.bottom_up import TsvFeatures
from cgvqg.training.paper.faster_rcnn import FasterRcnnFeatures
from cgvqg.training.paper.vgg import VggFeatures
from cgvqg.vision.checkpoints import Folder


def photo_sources(device: str | None, threads: int | None, vision: Folder) -> dict[str, FeatureSource]:
    """By `Preset.features`. None loads its weights before its first photo.

    Without `device`, Faster R-CNN takes a GPU if there is one.
    """
    return {
        "dinov2": DinoFeatures(device or "cpu", threads, vision),
        "vgg16": VggFeatures(device or "cpu", threads, vision),
        "faster-rcnn": FasterRcnnFeatures(device or ("cuda" if torch.cuda.is_available() else "cpu")),
    }


def source_of(config: ModelConfig, device: str, threads: int | None, vision: Folder) -> FeatureSource:
    if config.features == TsvFeatures.name:
        named = [path for path in os.environ.get("CGVQG_FEATURES", "").split(os.pathsep) if path]
        source = TsvFeatures([Path(path) for path in named or config.training["feature_files"]])
        if source.width != (width := config.architecture.appearance_width):
            raise CgvqgError(f"{config.name} reads features {width} wide, and the files' are {source.width}")
        return source
    for each in photo_sources(device, threads, vision).values():
        if each.name == config.features:
            return each
    raise CgvqgError(f"{config.name} was trained on the features {config.features}, which this cgvqg lacks")
