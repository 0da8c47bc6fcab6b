"""The one line from a photo to its row, which the command, the server and evaluation all call."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from cgvqg.errors import missing_extra
from cgvqg.images import ImageSource, Photo, read_photo
from cgvqg.questions.checks.layout import GLIMPSE, Layout
from cgvqg.questions.config import ModelConfig, model_folder, read_config
from cgvqg.questions.model import QuestionModel
from cgvqg.questions.writer import View, Writer
from cgvqg.request import Request, checked_request
from cgvqg.results.rows import FORMAT, DetectedObject, Meta, Result
from cgvqg.runtime import require_device
from cgvqg.vision.appearance import Appearance
from cgvqg.vision.detector import MIN_SCORE, PHOTO_SIZE, Detector
from cgvqg.vision.regions import Regions, fractions, main_objects, with_whole_photo
from cgvqg.vision.tones import tones
from cgvqg.vision.weights import Folder

if TYPE_CHECKING:
    from cgvqg.answers import Answerer


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    device: str = "cpu",
    threads: int | None = None,
    vision: Folder = None,
) -> "Asker":
    """Load the bundled model, or the one in the folder `model`.

    `device` is where the vision models run, "cpu" or "cuda". `threads` is how many cores one call uses, by
    default all. `vision` is a folder with the vision weights, in place of downloading them.
    """
    folder = model_folder(None if model is None else Path(model))
    config = read_config(folder)
    if config.architecture.guided:
        return Asker(folder, config, device, threads, vision)
    try:
        from cgvqg.training.paper import load_asker
    except ModuleNotFoundError:
        raise missing_extra(f"{folder}, one of the paper's systems,", "train") from None
    return cast(Asker, load_asker(folder, config, device=device, threads=threads, vision=vision))


class Asker:
    """Asks questions about photos. Safe to call from several threads."""

    photo_size = PHOTO_SIZE  # decoding a photo any larger gains nothing

    def __init__(
        self, folder: Path, config: ModelConfig, device: str, threads: int | None, vision: Folder
    ) -> None:
        require_device(device)
        self.name = config.name
        self.categories = tuple(config.vocabulary.categories)
        self._model = QuestionModel(folder, config, threads)
        self._writer = Writer(self._model)
        self._detector = Detector(device, threads, vision)
        self._appearance = Appearance(device, threads, vision)

    def ask(
        self,
        image: ImageSource,
        n: int | None = None,
        categories: Sequence[str] | None = None,
        *,
        threshold: float | None = None,
        about: str | int | None = None,
        objects: Sequence[DetectedObject] | None = None,
        answerer: "Answerer | None" = None,
        level: str | None = None,
        answers: bool = True,
    ) -> Result:
        """Ask about a path, bytes, a PIL image or an array.

        Without `n` there is one question for each category that scores above `threshold`; with it, the `n`
        best. `about` is a label, or an index into the row's objects. `objects` take the detector's place.
        """
        request = checked_request(self.categories, n, categories, threshold, about)
        photo = read_photo(image, at_least=self.photo_size)
        found, glimpses = self._detect(photo) if objects is None else (list(objects), [])
        subjects = request.subjects(found)
        view = self._view(photo, found, glimpses, subjects or [], request.about)
        scores = {
            name: round(x, 3) for name, x in zip(self.categories, view.reading.selector.tolist(), strict=True)
        }
        selected = request.selected(scores)
        wanted = request.wanted(selected)

        meta = Meta(
            FORMAT, self.name, _settings(request, answerer) | ({} if objects is None else {"objects": True})
        )
        row = Result(photo.name, photo.width, photo.height, meta, scores, found, [], photo.digest)
        if answerer is None:
            return replace(row, questions=self._writer.write(view, selected, wanted, not request.n, subjects))
        if not view.is_readable:
            return row
        drafted = answerer.candidates(wanted)
        draft = replace(row, questions=self._writer.write(view, selected, drafted, False, subjects))
        return replace(row, questions=answerer.complete(photo, draft, wanted, request.categories, subjects))

    def settings(
        self,
        n: int | None = None,
        categories: Sequence[str] | None = None,
        *,
        threshold: float | None = None,
        about: str | int | None = None,
        answerer: "Answerer | None" = None,
        level: str | None = None,
        answers: bool = True,
    ) -> dict[str, Any]:
        """Check `ask`'s arguments without a photo, and return the `meta.settings` of its rows."""
        return _settings(checked_request(self.categories, n, categories, threshold, about), answerer)

    def _detect(self, photo: Photo) -> tuple[list[DetectedObject], list[DetectedObject]]:
        """The objects, and the weaker detections that may be more of them."""
        seen = self._detector.detect(photo, GLIMPSE)
        objects = [each for each in seen if each.score >= MIN_SCORE]
        return objects, seen[len(objects) :]  # they come surest first

    def _view(
        self,
        photo: Photo,
        objects: Sequence[DetectedObject],
        glimpses: Sequence[DetectedObject],
        subjects: Sequence[int],
        about: object,
    ) -> View:
        labels, boxes = [each.label for each in objects], fractions(objects, photo.width, photo.height)
        shown = main_objects(labels, boxes, subjects)
        labels, boxes = with_whole_photo(labels, boxes, shown)
        reading = self._model.read(Regions(labels, boxes, self._appearance.describe(photo, boxes)))
        # An object that the user points at needs no second opinion.
        witness = dict(zip(shown, reading.witness[1:].tolist(), strict=True))
        if isinstance(about, int):
            witness[about] = math.inf
        return View(
            Layout(objects, photo.width, photo.height, witness, glimpses), tones(photo), reading, shown
        )


def _settings(request: Request, answerer: "Answerer | None") -> dict[str, Any]:
    return request.settings() | ({"answerer": answerer.name} if answerer else {})
