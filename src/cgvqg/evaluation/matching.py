"""Which of a data set's photos a prediction is about."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path, PureWindowsPath

from cgvqg.datasets.examples import Example
from cgvqg.datasets.finder import Ending, endings, is_coco_name, photo_id
from cgvqg.errors import CgvqgError, PhotoError
from cgvqg.evaluation.predictions import Prediction
from cgvqg.images.photo import digest_of
from cgvqg.results.photos import photo_among

_Fit = tuple[int, bool]  # how many parts of two paths agree, and whether the extensions do too


def by_example(predictions: Iterable[Prediction], examples: Sequence[Example]) -> dict[str, Prediction]:
    """Predictions by their example's key. Those about other photos are left out.

    Photos match by the endings of their paths, since they may have been asked about on another machine.
    """
    index = _Index(examples)
    rivals: dict[str, dict[_Fit, list[Prediction]]] = defaultdict(lambda: defaultdict(list))
    for prediction in predictions:
        if found := index.find(prediction):
            rivals[found[0].key][found[1]].append(prediction)
    matched = {}
    for key, by_fit in rivals.items():
        matched[key], *others = by_fit[max(by_fit)]
        if others:
            raise _ambiguous(key, matched[key].image, others[0].image)
    return matched


class _Index:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._by_ending: dict[tuple[Ending, bool], dict[str, Example]] = defaultdict(dict)
        for example in examples:
            for name in {example.key, _name(example)}:
                for ending, exact in _keys(name):
                    self._by_ending[ending, exact][example.key] = example
        folders = [_parts(_name(example))[:-1] for example in examples if _is_absolute(_name(example))]
        # How many folders all the photos lie in.
        levels = zip(*folders, strict=False)
        self._root = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, levels))

    def find(self, prediction: Prediction) -> tuple[Example, _Fit] | None:
        length = len(_parts(prediction.image))
        for ending, exact in _keys(prediction.image):
            if alike := self._by_ending.get((ending, exact)):
                example = next(iter(alike.values()))
                if len(alike) > 1:
                    if len(ending) < length:  # it lies in a folder that none of them does
                        return None
                    raise _ambiguous(prediction.image, *map(_name, list(alike.values())[:2]))
                same = _same_bytes(prediction, example)
                if same is None:
                    same = len(ending) >= min(length, self._telling_parts(example))
                return (example, (len(ending), exact)) if same else None
        return None

    def _telling_parts(self, example: Example) -> int:
        """How much of a path must agree: the folders that the data names, or sorts its photos into."""
        if is_coco_name(_name(example)):
            return 1
        named = 2 if _is_absolute(example.key) else len(_parts(example.key))
        return max(named, len(_parts(_name(example))) - self._root if _is_absolute(_name(example)) else 1)


def _same_bytes(prediction: Prediction, example: Example) -> bool | None:
    """None unless both photos, or the prediction's digest, are at hand."""
    theirs = Path(prediction.image)
    if not (example.photo and os.path.isfile(example.photo)):  # noqa: PTH113
        return None
    try:
        if prediction.digest:
            return photo_among([example.photo], prediction.digest) is not None
        if theirs.is_absolute() and os.path.isfile(theirs):  # noqa: PTH113
            return theirs.samefile(example.photo) or digest_of(theirs) == digest_of(example.photo)
    except PhotoError:
        return False
    return None


def _keys(name: str) -> list[tuple[Ending, bool]]:
    """The longest ending first, with the file's name as it is and then as any of its spellings."""
    any_spelling = photo_id(name)
    return [key for end in endings(name) for key in ((end, True), ((*end[:-1], any_spelling), False))]


def _name(example: Example) -> str:
    return str(example.photo or example.key)


def _parts(name: str) -> tuple[str, ...]:
    return PureWindowsPath(name).parts


def _is_absolute(name: str) -> bool:
    return bool(PureWindowsPath(name).root)


def _ambiguous(name: str, *others: str) -> CgvqgError:
    return CgvqgError(f"{name}: cannot tell whether this photo is {' or '.join(others)}")
