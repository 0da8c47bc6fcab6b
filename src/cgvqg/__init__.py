"""Category-Guided Visual Question Generation: varied, sensible questions about a photo."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from cgvqg.answers import load_answerer
    from cgvqg.errors import CgvqgError, PhotoError, UsageError
    from cgvqg.loading import load
    from cgvqg.pipeline import Asker
    from cgvqg.results.rows import Answer, DetectedObject, Question, Result
    from cgvqg.text.labelling.categorize import categorize

__all__ = [
    "Answer",
    "Asker",
    "CgvqgError",
    "DetectedObject",
    "PhotoError",
    "Question",
    "Result",
    "UsageError",
    "categorize",
    "load",
    "load_answerer",
]

# Imported on first use, so that a command loads only the libraries that it runs.
_HOMES = {
    "load_answerer": "answers",
    "categorize": "text.labelling.categorize",
    **dict.fromkeys(["CgvqgError", "PhotoError", "UsageError"], "errors"),
    "Asker": "pipeline",
    "load": "loading",
    **dict.fromkeys(["Answer", "DetectedObject", "Question", "Result"], "results.rows"),
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'cgvqg' has no attribute {name!r}")
    return getattr(import_module(f"cgvqg.{_HOMES[name]}"), name)
