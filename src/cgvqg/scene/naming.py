"""From a region's cosines to its name: the narrowest one that is sure."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from cgvqg.arrays import Array, softmax
from cgvqg.scene.embeddings import Embeddings
from cgvqg.scene.vocabulary import Name, Vocabulary

SCALE = 110.0  # of cosines, as SigLIP learned it
NAMED = 0.4  # the share that a name needs
LEAST_LOGIT = 9.5  # a photo that is less like every name than this is of none
RULED_OUT = 4.5  # logits: a hundred times less likely


class Namer:
    def __init__(self, vocabulary: Vocabulary, embeddings: Embeddings) -> None:
        self.vocabulary, self.embeddings = vocabulary, embeddings
        self._rows = cache(self._rows_of)

    def shares(self, cosines: Array, among: tuple[str, ...] = (), without: tuple[str, ...] = ()) -> "Shares":
        """How the region divides among the names of some kinds, by default all."""
        owners = self.embeddings.name_of_row
        rows = self._rows(among, without)
        shares = np.bincount(owners[rows], softmax(SCALE * cosines[rows]), len(self.vocabulary.names))
        return Shares(self.vocabulary, self.vocabulary.summed(shares))

    def best(self, cosines: Array, among: tuple[str, ...] = (), without: tuple[str, ...] = ()) -> float:
        """The highest logit among the names of some kinds."""
        return SCALE * float(cosines[self._rows(among, without)].max())

    def ranked(self, cosines: Array, kind: Name, under: Name) -> Iterator[Name]:
        """The names of a kind that the region is far less like than `under`, the likeliest first."""
        if under in self.vocabulary.index:
            rows = self._rows((kind.word,), ())
            rows = rows[SCALE * cosines[rows] < self.best(cosines, (under.word,)) - RULED_OUT]
            numbers = self.embeddings.name_of_row[rows[np.argsort(-cosines[rows])]]
            yield from (self.vocabulary.names[number] for number in dict.fromkeys(numbers.tolist()))

    def meanings(self, names: Sequence[Name | None]) -> Array:
        """The text vector of each name, or of the nearest kind above it that has one. Zeros for None."""
        meanings = np.zeros((len(names), self.embeddings.matrix.shape[1]), np.float32)
        for row, name in zip(meanings, names, strict=True):
            known = (
                x for x in (name.lineage if name else ()) if x in self.vocabulary.index and x.role != "hidden"
            )
            if found := next(known, None):
                first_sense = np.searchsorted(self.embeddings.name_of_row, self.vocabulary.index[found])
                row[:] = self.embeddings.matrix[first_sense]
        return meanings

    def _rows_of(self, among: tuple[str, ...], without: tuple[str, ...]) -> Array:
        wanted = (self.vocabulary.mask(among) | (not among)) & ~self.vocabulary.mask(without)
        return np.flatnonzero(wanted[self.embeddings.name_of_row])


class Shares:
    """Each name's share, with those of all the names below it."""

    def __init__(self, vocabulary: Vocabulary, summed: Array) -> None:
        self._vocabulary, self._summed = vocabulary, summed

    def __getitem__(self, name: Name) -> float:
        number = self._vocabulary.index.get(name)
        return 0.0 if number is None else float(self._summed[number])

    def narrowest(self, least: float, below: Name | None = None) -> Name | None:
        """Go down the tree while the likeliest name has that share. Hidden kinds are passed, not given."""
        found, name = None, below
        while names := self._vocabulary.below(name):
            name = max(names, key=self.__getitem__)
            if self[name] < least:
                break
            found = found if name.role == "hidden" else name
        return found
