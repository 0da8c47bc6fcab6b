"""A model folder's list of the wordings that make good questions. The bundled one describes its format."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from cgvqg.arrays import Array
from cgvqg.errors import CgvqgError
from cgvqg.questions.checks.needs import Terms
from cgvqg.questions.checks.verbs import ROLE_NAMES
from cgvqg.questions.config import END, START
from cgvqg.questions.english.nouns import labels_of, names_of, pluralize
from cgvqg.questions.english.rewording import spelled_out
from cgvqg.vision.labels import LABELS

FILE = "vetted.toml"
_SUBJECT = re.compile(r"(how many |kind of |)\b(Xs?)\b")

Tree = dict[int, Any]  # a word's number leads to the tree of what may follow it, and END to the terms


class Vetting:
    def __init__(self, path: Path, words: Sequence[str]) -> None:
        try:
            self._lines = [
                (labels_of(title), _balanced(wordings), Terms.parse(terms))
                for title, lines in msgspec.toml.decode(
                    path.read_bytes(), type=dict[str, dict[str, str]]
                ).items()
                for wordings, terms in lines.items()
            ]
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise CgvqgError(f"{path}: not a list of vetted wordings: {error}") from None
        self._numbers = {word: number for number, word in enumerate(words)}
        self._tree = cache(self._grow)

    def guide(self, labels: Iterable[str]) -> "Guide":
        """For one search, in a photo that has these objects."""
        known = sorted(label for label in labels if label in LABELS)
        return Guide([self._tree(label) for label in (*known, "none")], len(self._numbers))

    def _grow(self, label: str) -> Tree:
        tree: Tree = {}
        for labels, wordings, terms in self._lines:
            if label in labels or ("any" in labels and label != "none"):
                for wording in spelled_out(_in_full(wordings, label)):
                    numbers = [self._numbers.get(word, START) for word in wording.split()]
                    if START not in numbers:  # the model has every word of it
                        branch = tree
                        for number in numbers:
                            branch = branch.setdefault(number, {})
                        branch[END] = terms  # so a later line overrules an earlier one
        return tree


class Guide:
    """Keeps a search to the vetted wordings, so that no beam is spent on another."""

    def __init__(self, trees: list[Tree], words: int) -> None:
        self._branches: dict[tuple[int, ...], list[Tree]] = {(): trees}
        self._words = words

    def following(self, so_far: Array) -> Array:
        """For each row of words, a mask of those that may come next."""
        choices = [[word for tree in self._after(tuple(row)) for word in tree] for row in so_far.tolist()]
        mask = np.zeros((len(choices), self._words), bool)
        mask[
            np.repeat(np.arange(len(choices)), list(map(len, choices))), list(chain.from_iterable(choices))
        ] = True
        return mask

    def terms(self, words: tuple[int, ...]) -> Terms:
        found: Terms = next(tree[END] for tree in self._after(words) if END in tree)
        return found

    def _after(self, words: tuple[int, ...]) -> list[Tree]:
        if words not in self._branches:
            self._branches[words] = [tree[words[-1]] for tree in self._after(words[:-1]) if words[-1] in tree]
        return self._branches[words]


def _balanced(wordings: str) -> str:
    depths = [0, *accumulate({"(": 1, ")": -1}.get(mark, 0) for mark in wordings)]
    if depths[-1] or min(depths):
        raise ValueError(f"the brackets of {wordings!r} do not match")
    return wordings


def _in_full(wordings: str, label: str) -> str:
    """With the choices that the list leaves unsaid."""
    names = [name for name in names_of(label) if name != "stuffed bear"]  # which reads as a bear
    names += ROLE_NAMES if label == "person" else ()

    def subject(found: re.Match[str]) -> str:
        is_plural = found[2] == "Xs"
        opening = found[1] or ("(the|these) " if is_plural else "(the|this) ")
        return f"{opening}({'|'.join(map(pluralize, names) if is_plural else names)})"

    wordings = _SUBJECT.sub(subject, wordings).replace("kind of", "(kind|type) of")
    return re.sub(r"\bhere\b", "in (the|this) (picture|photo)", wordings)
