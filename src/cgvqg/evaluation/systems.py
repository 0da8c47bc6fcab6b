"""The systems that are compared: models, files of predictions, and the blind one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from cgvqg.batch.progress import progress_bar
from cgvqg.datasets.examples import Example
from cgvqg.errors import CgvqgError, PhotoError
from cgvqg.evaluation.matching import by_example
from cgvqg.evaluation.predictions import Asked, Prediction, read_predictions
from cgvqg.spelling import counted

if TYPE_CHECKING:
    from cgvqg.pipeline import Asker

BLIND = "blind"
# Common wordings in VQA. The first five were picked for a high BLEU on the validation split.
BLIND_QUESTIONS = [
    Asked("How many people are there?", "counting"),
    Asked("What color is the wall?", "color"),
    Asked("What is the person doing?", "activity_recognition"),
    Asked("What is on the table?", "positional_reasoning"),
    Asked("Is this a kitchen?", "scene_recognition"),
    Asked("What is the person holding?", "object_recognition"),
    Asked("What room is this?", "scene_recognition"),
    Asked("What sport is being played?", "sport_recognition"),
    Asked("What is the table made of?", "attribute"),
    Asked("Is the person happy?", "sentiment_understanding"),
    Asked("What is this used for?", "utility_affordance"),
    Asked("What kind of animal is this?", "object_recognition"),
    Asked("Is it a sunny day?", "scene_recognition"),
    Asked("How many animals are in the picture?", "counting"),
    Asked("What color is the sky?", "color"),
    Asked("What is in the background?", "positional_reasoning"),
    Asked("Is the person wearing a hat?", "object_presence"),
    Asked("What type of food is on the plate?", "object_recognition"),
    Asked("Where was this picture taken?", "scene_recognition"),
    Asked("Are there any clouds in the sky?", "object_presence"),
]


@dataclass
class System:
    """Its predictions by example key."""

    name: str
    equal: dict[str, Prediction] = field(default_factory=dict)  # at most the same number for all systems
    own: dict[str, Prediction] = field(default_factory=dict)  # as many as it chose; empty if it cannot choose


def blind_system(examples: Sequence[Example], n: int) -> System:
    return System(BLIND, {example.key: Prediction(example.key, BLIND_QUESTIONS[:n]) for example in examples})


def recorded_system(path: Path, examples: Sequence[Example], n: int, tell: Callable[[str], None]) -> System:
    predictions = read_predictions(path)
    matched = by_example(predictions, examples)
    if not matched:
        rows = counted(len(predictions), "row")
        raise CgvqgError(
            f"{path}: no row is about a photo of this data and split ({rows} read); "
            "names, folders and content must agree"
        )
    if len(matched) < len(predictions):
        tell(
            f"{path}: left out {counted(len(predictions) - len(matched), 'photo')} not in this data and split"
        )
    chose = not any(prediction.told_how_many for prediction in matched.values())
    return System(str(path), {key: row.first(n) for key, row in matched.items()}, matched if chose else {})


def model_system(
    name: str, asker: "Asker", examples: Sequence[Example], n: int, tell: Callable[[str], None]
) -> System:
    """Ask about each photo twice: for n questions, and with the selector choosing, if there is one."""
    system = System(name)
    photos = {example.key: example.photo for example in examples if example.photo}
    with progress_bar(len(photos)) as bar:
        for key, path in photos.items():
            try:
                rows = asker.ask_each(path, [n, None] if asker.categories else [n])
                for predictions, row in zip((system.equal, system.own), rows, strict=False):
                    predictions[key] = Prediction.of(row)
            except PhotoError as error:
                bar.clear()
                tell(str(error))
            bar.update()
    return system
