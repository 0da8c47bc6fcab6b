"""Answer questions about a photo, or decline to: a wrong answer is worse than none."""

import os
from pathlib import Path

from cgvqg.answers import boxes, language_model
from cgvqg.answers.base import Answerer
from cgvqg.answers.replies import Reader
from cgvqg.answers.weights import load_smolvlm
from cgvqg.errors import UsageError
from cgvqg.vision.checkpoints import Folder

__all__ = ["Answerer", "load_answerer"]


def load_answerer(
    name: str = "local",
    *,
    model: str | os.PathLike[str] | None = None,
    min_confidence: float | None = None,
    threads: int | None = None,
    vision: Folder = None,
    device: str | None = None,
) -> Answerer:
    """Load "local" (SmolVLM), "boxes", or the OpenAI-compatible server at a URL.

    `model` is the server's model, or a folder with a SmolVLM. An answer below `min_confidence` is None.
    `device` is where SmolVLM runs, by default on a GPU if there is one. `vision` is as for `load`.
    """
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise UsageError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
    settings = "" if min_confidence is None else f" min-confidence={min_confidence:g}"

    if name.lower() == "boxes":
        if model is not None:
            raise UsageError("--answerer-model does not apply to --answerer boxes")
        return boxes.BoxAnswerer(f"boxes{settings}", min_confidence, threads, vision)
    reader: Reader
    if name.lower() == "local":
        folder = None if model is None else Path(model).absolute()
        # A reply this unlikely would not reach the minimum confidence, so it is not worth finishing.
        floor = (language_model.MIN_CONFIDENCE if min_confidence is None else min_confidence) / 4
        reader = load_smolvlm(folder, device=device, threads=threads, floor=floor)
        name = f"local model={folder}" if folder else "local"
    else:
        from cgvqg.answers.server import Server

        reader = server = Server(name, None if model is None else str(model))
        name = server.name
    return language_model.ModelAnswerer(reader, name + settings, min_confidence, threads, vision)
