"""Ask with one of the paper's systems."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from cgvqg.errors import UsageError
from cgvqg.images import ImageSource, read_photo
from cgvqg.questions.config import ModelConfig
from cgvqg.request import Request, checked_request
from cgvqg.results.rows import FORMAT, Meta, Question, Result
from cgvqg.runtime import require_device
from cgvqg.text.labelling.categorize import categorize
from cgvqg.text.words import sentence
from cgvqg.training.batches import Scenes
from cgvqg.training.features import FeatureSource
from cgvqg.training.network import Cgvqg
from cgvqg.training.paper.decoding import Draft, in_turns, lstm_beams
from cgvqg.training.paper.networks import Network, new_network
from cgvqg.training.paper.sources import source_of
from cgvqg.training.saving import load_weights, read_weights
from cgvqg.training.text import OTHER
from cgvqg.vision.checkpoints import Folder
from cgvqg.vision.regions import Regions, geometry

BASELINE_QUESTIONS = 5  # without a selector or -n


def load_asker(
    folder: Path,
    config: ModelConfig,
    *,
    device: str = "cpu",
    threads: int | None = None,
    vision: Folder = None,
) -> "PaperAsker":
    require_device(device)
    if threads:
        torch.set_num_threads(threads)
    network = new_network(config.architecture, config.vocabulary, read_weights(folder).get("category_words"))
    load_weights(network, folder)
    return PaperAsker(config, network.eval().to(device), source_of(config, device, threads, vision), device)


class PaperAsker:
    """The interface of `cgvqg.Asker`, less the options that rest on our additions."""

    def __init__(self, config: ModelConfig, network: Network, source: FeatureSource, device: str) -> None:
        self.name = config.name
        self.categories = tuple(config.vocabulary.categories) if isinstance(network, Cgvqg) else ()
        self.photo_size = source.photo_size
        self._words = config.vocabulary.words
        self._labels = {label: number for number, label in enumerate(config.vocabulary.labels)}
        self._network, self._source, self._device = network, source, device

    def settings(
        self,
        n: int | None = None,
        categories: Sequence[str] | None = None,
        *,
        threshold: float | None = None,
        about: object = None,
        answerer: object = None,
        level: object = None,
        answers: bool = True,
    ) -> dict[str, Any]:
        return self._request(n, categories, threshold, about=about, answers=answerer, level=level).settings()

    @torch.inference_mode()
    def ask(
        self,
        image: ImageSource,
        n: int | None = None,
        categories: Sequence[str] | None = None,
        *,
        threshold: float | None = None,
        about: object = None,
        objects: object = None,
        answerer: object = None,
        level: object = None,
        answers: bool = True,
    ) -> Result:
        request = self._request(
            n, categories, threshold, about=about, answers=answerer, objects=objects, level=level
        )
        photo = read_photo(image, at_least=self.photo_size)
        found, regions = self._source.look(photo)
        scene = self._scene(regions)
        if isinstance(self._network, Cgvqg):
            scores, questions = self._by_category(self._network, scene, request)
        else:
            drafts = self._network.write(scene, request.n or BASELINE_QUESTIONS)
            scores, questions = {}, [self._question(draft, None, draft.probability) for draft in drafts]
        meta = Meta(FORMAT, self.name, request.settings())
        return Result(photo.name, photo.width, photo.height, meta, scores, found, questions, photo.digest)

    def ask_each(self, image: ImageSource, counts: Sequence[int | None]) -> list[Result]:
        photo = read_photo(image, at_least=self.photo_size)
        return [self.ask(photo, n) for n in counts]

    def _by_category(
        self, network: Cgvqg, scene: Scenes, request: Request
    ) -> tuple[dict[str, float], list[Question]]:
        """The selector's scores, and the best beam of each category that it chooses."""
        every = torch.arange(len(self.categories), device=self._device)
        encoded = network.encode(scene, torch.zeros_like(every), every)
        scores = dict(zip(self.categories, encoded.selector.sigmoid().tolist(), strict=True))
        chosen = sorted(request.selected(scores), key=lambda name: -scores[name])[: request.n]
        drafts = []
        if chosen:
            rows, n = [self.categories.index(name) for name in chosen], request.n or len(chosen)
            start, context = network.prompt(encoded.category[rows], encoded.pooled[rows])
            drafts = in_turns(lstm_beams(network.generator, start, context, -(-n // len(rows))), n)
        questions = [
            self._question(each, chosen[each.prompt], scores[chosen[each.prompt]]) for each in drafts
        ]
        return {name: round(score, 3) for name, score in scores.items()}, questions

    def _scene(self, regions: Regions) -> Scenes:
        labels = np.array([self._labels.get(label, 0) for label in regions.labels])
        present = np.ones(len(labels), bool)
        appearance = np.array(regions.appearance, np.float32)
        parts = labels, geometry(labels, regions.boxes, present), appearance, present
        return Scenes(*(torch.from_numpy(part)[None].to(self._device) for part in parts))

    def _question(self, draft: Draft, category: str | None, score: float) -> Question:
        text = sentence([self._words[word] for word in draft.words])
        return Question(text, category or categorize(text) or OTHER, round(score, 3))

    def _request(
        self, n: int | None, categories: Sequence[str] | None, threshold: float | None, **lacking: object
    ) -> Request:
        if not self.categories:
            lacking |= {"category": categories or None, "threshold": threshold}
        for option, value in lacking.items():
            if value is not None:
                raise UsageError(f"{self.name}, one of the paper's systems, does not take --{option}")
        return checked_request(self.categories, n, categories, threshold)
