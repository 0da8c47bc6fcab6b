"""Open a model folder as whichever asker runs it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import cast

from cgvqg.errors import UsageError, missing_extra
from cgvqg.pipeline import Asker
from cgvqg.questions.config import ModelConfig, model_folder, read_config
from cgvqg.runtime import require_device
from cgvqg.scene.aspects import bundled_aspects
from cgvqg.scene.lettering import WORDS
from cgvqg.scene.own_names import with_names
from cgvqg.scene.vocabulary import Vocabulary
from cgvqg.vision.checkpoints import Folder
from cgvqg.vision.ocr import Ocr

Names = str | os.PathLike[str] | Iterable[str]


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    device: str = "cpu",
    threads: int | None = None,
    vision: Folder = None,
    names: Names | None = None,
    read: bool = False,
) -> Asker:
    """Load the bundled model, or the one in the folder `model`.

    `device` is where the vision models run, "cpu" or "cuda". `threads` is how many cores one call uses, by
    default all. `vision` is a folder with the vision weights, in place of downloading them. `names` is a file
    of further names to look for, or its lines. `read` adds questions about text, and needs the `read` extra.
    """
    folder = model_folder(None if model is None else Path(model))
    config = read_config(folder)
    if read and not _words_text(config):
        raise UsageError(f"--read needs a model that words questions about text, and {folder} has none")
    if config.architecture.guided:
        require_device(device)
        ocr = Ocr(threads) if read else None
        vocabulary = None if names is None else _vocabulary(names)
        return Asker(folder, config, device, threads, vision, vocabulary, ocr)
    if names is not None:
        raise UsageError(f"{config.name}, one of the paper's systems, does not take --names")
    try:
        from cgvqg.training.paper import load_asker
    except ModuleNotFoundError:
        raise missing_extra(f"{folder}, one of the paper's systems,", "train") from None
    return cast(Asker, load_asker(folder, config, device=device, threads=threads, vision=vision))


def _words_text(config: ModelConfig) -> bool:
    known = config.vocabulary
    return WORDS in known.aspects and bundled_aspects()[WORDS].network_category in known.categories


def _vocabulary(names: Names) -> Vocabulary:
    if isinstance(names, str | os.PathLike):
        from cgvqg.datasets.text import read_text

        return with_names(read_text(Path(names)).splitlines(), str(names))
    return with_names(names, "names")
