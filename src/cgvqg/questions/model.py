"""A trained question model, run by ONNX Runtime."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cgvqg.arrays import Array
from cgvqg.images import Photo
from cgvqg.questions.config import ModelConfig
from cgvqg.questions.slots import Form, form_of
from cgvqg.runtime import Session
from cgvqg.scene.facts import Fact
from cgvqg.scene.regions import SCENE, Region
from cgvqg.scene.things import Scene, Thing
from cgvqg.vision.regions import WHOLE_PHOTO, Regions, geometry, main_objects, with_whole_photo

Describe = Callable[[Photo, Array], Array]  # a vector for each box, from a model other than the scene's


@dataclass(frozen=True)
class Reading:
    """What the encoder makes of one photo."""

    things: Sequence[Thing]  # behind each region after the first
    selector: Array  # by category, with its prior taken out
    focus: Array  # by category and region: the log probability that a question is about that region
    start: Array  # by category
    gates: Array  # by category and region
    is_familiar: bool  # whether the photo is like those that the model's own questions were about
    doubted: Array  # by word: whether the model itself holds that the photo lacks it

    def region(self, fact: Fact) -> int:
        return next((1 + self.things.index(x) for x in fact.things[:1] if x in self.things), 0)


def regions_of(scene: Scene, photo: Photo, describe: Describe | None) -> tuple[list[Thing], Regions]:
    """What the network sees of a scene: the whole photo, its main things, then its place and stuff."""
    things = [thing for thing in scene.things if thing.confidence > 0.5]
    boxes = np.reshape([thing.box for thing in things], (-1, 4))
    things = [things[index] for index in main_objects([thing.name.label for thing in things], boxes)]
    regions = [SCENE, *(Region("box", thing.box) for thing in things)]
    around = [thing for thing in scene.surroundings if thing.confidence > 0.5]
    things += around
    boxes = np.reshape([thing.box for thing in things], (-1, 4))
    labels, boxes = with_whole_photo([thing.name.label for thing in things], boxes, list(range(len(things))))
    if describe:
        return things, Regions(labels, boxes, describe(photo, boxes))
    scene.looks.prepare(regions)
    vectors = np.array([scene.looks[region].vector for region in [*regions, *[SCENE] * len(around)]])
    return things, Regions(labels, boxes, vectors * vectors.shape[1] ** 0.5)


class QuestionModel:
    def __init__(self, folder: Path, config: ModelConfig, describe: Describe | None) -> None:
        """The graphs are so small that more threads than one would only wait for each other."""
        self.vocabulary = config.vocabulary
        self._folder, self._describe = folder, describe
        self._labels = {label: number for number, label in enumerate(config.vocabulary.labels)}
        self._aspects = {aspect: number for number, aspect in enumerate(config.vocabulary.aspects)}
        self._encoder = Session(folder / "encoder.onnx", threads=1)
        self.generator = Session(folder / "generator.onnx", threads=1)
        self._open()

    def read(self, scene: Scene, photo: Photo) -> Reading:
        things, regions = regions_of(scene, photo, self._describe)
        labels = np.array([self._labels[WHOLE_PHOTO], *map(self._label, things)])
        inputs = {
            "labels": labels,
            "geometry": geometry(labels, regions.boxes, np.ones(len(labels), bool)),
            "appearance": np.asarray(regions.appearance, np.float32),
        }
        return self._encode(scene, things, inputs)

    def can_word(self, fact: Fact) -> bool:
        return form_of(fact).number in self.vocabulary.aspects.get(fact.aspect.id, ())

    def own_share(self, category: str, form: Form) -> float:
        """The share of the category's training questions that had no aspect, and a slot as the form has."""
        return self.vocabulary.own_shares.get(category, (0, 0))[form.present]

    def prompts(self, scene: Scene, reading: Reading, facts: Sequence[Fact]) -> tuple[Array, Array]:
        """For each fact, the generator's first state, and the gates that it reads at each step."""
        categories = [self.vocabulary.categories.index(fact.aspect.network_category) for fact in facts]
        gates = reading.gates[categories, [reading.region(fact) for fact in facts]]
        return reading.start[categories], gates + self._fact_gates(scene, facts)

    def _label(self, thing: Thing) -> int:
        return self._labels.get(thing.name.label, 0)

    def _open(self) -> None:
        self._facts = Session(self._folder / "facts.onnx", threads=1)

    def _encode(self, scene: Scene, things: list[Thing], inputs: dict[str, Array]) -> Reading:
        meanings = scene.namer.meanings([None, *(thing.name for thing in things)])
        selector, focus, start, gates, familiarity = self._encoder(**inputs, meanings=meanings)
        doubted = np.zeros(len(self.vocabulary.words), bool)
        return Reading(things, selector, focus, start, gates, bool(familiarity > 0), doubted)

    def _fact_gates(self, scene: Scene, facts: Sequence[Fact]) -> Array | float:
        (gates,) = self._facts(
            aspect=np.array([self._aspects[fact.aspect.id] for fact in facts]),
            form=np.array([form_of(fact).number for fact in facts]),
            subject=scene.namer.meanings([fact.subject.name if fact.subject else None for fact in facts]),
            other=scene.namer.meanings([fact.other.name if fact.other else None for fact in facts]),
        )
        return gates


class FirstFormatModel(QuestionModel):
    """A folder of format 1. It knows no aspects and no slots, so all its questions are its own."""

    LEAST_SUPPORT = 0.3

    def read(self, scene: Scene, photo: Photo) -> Reading:
        """It is shown only what it would have been trained on: boxes that it has a label for."""
        things = [thing for thing in scene.things if self._label(thing) or thing.label]
        return super().read(replace(scene, things=things, surroundings=()), photo)

    def own_share(self, category: str, form: Form) -> float:
        return 0.0 if form.plural or form.modified else 1.0

    def _label(self, thing: Thing) -> int:
        return super()._label(thing) or self._labels.get(thing.detected_as, 0)

    def _open(self) -> None:
        pass

    def _encode(self, scene: Scene, things: list[Thing], inputs: dict[str, Array]) -> Reading:
        selector, interest, start, gates, _, support, familiarity, _ = self._encoder(**inputs)
        focus = interest - np.logaddexp.reduce(interest, axis=1, keepdims=True)
        is_familiar = bool(familiarity > 0) or any(thing.sure_name for thing in scene.things)
        return Reading(things, selector, focus, start, gates, is_familiar, support < self.LEAST_SUPPORT)

    def _fact_gates(self, scene: Scene, facts: Sequence[Fact]) -> Array | float:
        return 0.0
