"""BLEU, ROUGE-L and CIDEr-D, as the COCO caption benchmark defines them."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cgvqg.evaluation.wording import Words

ORDERS = 4
BLEU_COUNTS = 2 + 2 * ORDERS
REMEMBERED = 4096  # sentences: systems and people repeat theirs a great deal


class Sentence:
    __slots__ = ("ngrams", "places", "words")

    def __init__(self, words: Words) -> None:
        self.words = words
        self.ngrams = _ngrams(words)
        self.places = dict.fromkeys(words, 0)  # for each word, a bit at each of its positions
        for position, word in enumerate(words):
            self.places[word] |= 1 << position


def _ngrams(words: Words) -> Counter[Words]:
    return Counter([words[i : i + n] for n in range(1, ORDERS + 1) for i in range(len(words) - n + 1)])


def bleu_counts(candidate: Sentence, references: Sequence[Sentence]) -> list[int]:
    """What corpus BLEU sums: the length, the closest reference's, and each order's n-grams and matches."""
    length = len(candidate.words)
    _, closest = min([(abs(len(other.words) - length), len(other.words)) for other in references])
    matches, ours = [0] * ORDERS, candidate.ngrams
    for ngram in {ngram for other in references for ngram in ours.keys() & other.ngrams.keys()}:
        count = ours[ngram]
        matches[len(ngram) - 1] += 1 if count == 1 else min(count, max(r.ngrams[ngram] for r in references))
    return [length, closest, *[max(length - n, 0) for n in range(ORDERS)], *matches]


def bleu(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """BLEU-1 to 4 for each row of summed counts. NaN where nothing was counted."""
    length, closest = counts[:, :1], counts[:, 1:2]
    precisions = (counts[:, 2 + ORDERS :] + 1e-15) / (counts[:, 2 : 2 + ORDERS] + 1e-9)
    brevity = np.exp(np.minimum(0, 1 - closest / np.maximum(length, 1e-9)))
    scores = brevity * np.cumprod(precisions, axis=1) ** (1 / np.arange(1, ORDERS + 1))
    return np.where(length + closest > 0, scores, np.nan)


def common_length(first: Sentence, second: Sentence) -> int:
    """The length of the longest common subsequence, with a whole row of its table in one integer.

    A zero bit is a column at which the length steps up.
    """
    row = full = (1 << len(second.words)) - 1
    for word in first.words:
        if matched := row & second.places.get(word, 0):
            row = ((row + matched) | (row - matched)) & full
    return len(second.words) - row.bit_count()


def precision_and_recall(candidate: Sentence, reference: Sentence) -> tuple[float, float]:
    common = common_length(candidate, reference)
    return (common / len(candidate.words), common / len(reference.words)) if common else (0.0, 0.0)


def rouge_l(precision: float, recall: float, beta: float = 1.2) -> float:
    """With several references, it takes the best precision and the best recall."""
    return (1 + beta**2) * precision * recall / (recall + beta**2 * precision) if precision else 0.0


class Cider:
    """A photo is one document however many questions a system asks, so all systems get the same weights."""

    def __init__(self, references_by_photo: Iterable[Iterable[Words]]) -> None:
        self._photos = 0
        self._photos_with: Counter[Words] = Counter()
        for references in references_by_photo:
            self._photos += 1
            self._photos_with.update({ngram for words in references for ngram in _ngrams(words)})
        self._weigh = lru_cache(REMEMBERED)(self._weights)

    def scores(self, candidates: Sequence[Sentence], references: Sequence[Sentence]) -> list[float]:
        weighed = [self._weigh(reference) for reference in references]
        scores = []
        for candidate in candidates:
            (ours, our_norms), total = self._weigh(candidate), 0.0
            for reference, (theirs, their_norms) in zip(references, weighed, strict=True):
                cosines = sum(
                    min(weight, theirs[ngram])
                    * theirs[ngram]
                    / (our_norms[len(ngram)] * their_norms[len(ngram)])
                    for ngram, weight in ours.items()
                    if theirs.get(ngram)
                )
                gap = max(len(candidate.words), 1) - max(len(reference.words), 1)
                total += cosines * math.exp(-(gap**2) / (2 * 6**2))
            scores.append(10 * total / ORDERS / len(references))
        return scores

    def _weights(self, sentence: Sentence) -> tuple[dict[Words, float], list[float]]:
        """Each n-gram's TF-IDF, and the norm of those of each length."""
        weights, squares = {}, [0.0] * (ORDERS + 1)
        for ngram, count in sentence.ngrams.items():
            weights[ngram] = count * math.log(self._photos / self._photos_with.get(ngram, 1))
            squares[len(ngram)] += weights[ngram] ** 2
        return weights, [math.sqrt(square) for square in squares]
