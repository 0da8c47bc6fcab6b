"""The lines of text in a photo, read by RapidOCR with the models in its own wheel."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from cgvqg.errors import CgvqgError, missing_extra
from cgvqg.images import Photo
from cgvqg.images.decoding import fitted
from cgvqg.machine import cores

READING_SIZE = (1280, 960)
LEAST_SIDE = 448  # a smaller photo is enlarged to this, in the search for lines
MOST_ELONGATED = 8  # enlarging a thinner strip would take memory without bound
MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}


class Line(NamedTuple):
    text: str
    score: float
    box: tuple[float, float, float, float]  # left, top, right and bottom, in fractions of the photo
    size: float  # across the line, in pixels


class Ocr:
    """Safe to call from several threads."""

    def __init__(self, threads: int | None = None) -> None:
        try:
            import rapidocr
        except ModuleNotFoundError:
            raise missing_extra("reading text", "read") from None
        # RapidOCR downloads any model that it is not given a path to.
        paths = {step: Path(rapidocr.__file__).with_name("models") / name for step, name in MODELS.items()}
        if missing := [path for path in paths.values() if not path.is_file()]:
            raise CgvqgError(f"{missing[0]}: no such file; install the 'read' extra again")
        settings = {
            **{f"{step}.model_path": str(path) for step, path in paths.items()},
            "Det.limit_side_len": LEAST_SIDE,
            "Global.use_cls": False,  # photos are upright, and a 6 turned over is a 9
            "Global.text_score": 0.0,  # a line that is hard to read still shows that there is more text
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": threads or cores(),
        }
        self._engine = rapidocr.RapidOCR(params=settings)

    def read(self, photo: Photo) -> list[Line]:
        pixels = fitted(photo.pixels, max(READING_SIZE))
        if max(pixels.size) > MOST_ELONGATED * min(pixels.size):
            return []
        found = self._engine(pixels)
        lines = []
        for text, score, corners in zip(found.txts, found.scores, found.boxes, strict=True) if found else ():
            left, top = (corners.min(axis=0) / pixels.size).tolist()
            right, bottom = (corners.max(axis=0) / pixels.size).tolist()
            size = float(np.linalg.norm(corners[[1, 3]] - corners[0], axis=1).min())
            lines.append(Line(" ".join(text.split()), float(score), (left, top, right, bottom), size))
        return lines
