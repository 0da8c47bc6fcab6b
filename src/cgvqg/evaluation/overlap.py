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
    __slots__ = ("ngrams", "occurrences", "places", "words")

    def __init__(self, words: Words) -> None:
        self.words = words
        self.ngrams = _ngrams(words)
        # With repeats numbered, BLEU's clipped count is the size of an intersection.
        self.occurrences = [_numbered(ngrams) for ngrams in self.ngrams]
        self.places = dict.fromkeys(words, 0)  # for each word, a bit at each of its positions
        for position, word in enumerate(words):
            self.places[word] |= 1 << position


def _ngrams(words: Words) -> list[list[str]]:
    """Those of each length. They are strings, which unlike tuples keep their hash."""
    orders = [list(words)]
    for n in range(1, ORDERS):
        orders.append([f"{start} {word}" for start, word in zip(orders[-1], words[n:], strict=False)])
    return orders


def _numbered(ngrams: list[str]) -> set[str]:
    numbered = set(ngrams)
    if len(numbered) < len(ngrams):
        numbered.update(f"{ngram} #{n}" for ngram, count in Counter(ngrams).items() for n in range(1, count))
    return numbered


def bleu_counts(candidate: Sentence, references: Sequence[Sentence]) -> list[int]:
    """What corpus BLEU sums: the length, the closest reference's, and each order's n-grams and matches."""
    return bleu_counts_of_each([candidate], references)[0]


def bleu_counts_of_each(candidates: Sequence[Sentence], references: Sequence[Sentence]) -> list[list[int]]:
    known = set().union(*[order for reference in references for order in reference.occurrences])
    lengths = sorted([len(reference.words) for reference in references])
    return [_counts(candidate, known, lengths) for candidate in candidates]


def mutual_bleu_counts(sentences: Sequence[Sentence]) -> list[list[int]]:
    """Those of each sentence, with the others as its references."""
    once: set[str] = set()
    twice: set[str] = set()
    for sentence in sentences:
        for order in sentence.occurrences:
            twice |= once & order
            once |= order
    lengths = [len(sentence.words) for sentence in sentences]
    return [_counts(each, twice, sorted(lengths[:i] + lengths[i + 1 :])) for i, each in enumerate(sentences)]


def _counts(candidate: Sentence, known: set[str], lengths: list[int]) -> list[int]:
    """`lengths` are sorted, since of two that are equally close the shorter counts."""
    length, orders = len(candidate.words), candidate.occurrences
    closest = length if length in lengths else min(lengths, key=lambda other: abs(other - length))
    return [length, closest, *map(len, orders), *[len(order & known) for order in orders]]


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
        photos = 0
        photos_with: Counter[str] = Counter()
        for references in references_by_photo:
            photos += 1
            photos_with.update(set().union(*[order for words in references for order in _ngrams(words)]))
        self._rarity = {ngram: math.log(photos / count) for ngram, count in photos_with.items()}
        self._rarest = math.log(max(photos, 1))
        self._weigh = lru_cache(REMEMBERED)(self._weights)

    def scores(self, candidates: Sequence[Sentence], references: Sequence[Sentence]) -> list[float]:
        weighed = [(self._weigh(reference), max(len(reference.words), 1)) for reference in references]
        scores = []
        for candidate in candidates:
            our_orders, our_length, total = self._weigh(candidate), max(len(candidate.words), 1), 0.0
            for their_orders, their_length in weighed:
                cosines = 0.0
                for (ours, our_norm), (theirs, their_norm) in zip(our_orders, their_orders, strict=True):
                    shared = [min(ours[x], theirs[x]) * theirs[x] for x in ours if x in theirs]
                    if not shared:  # nor is any longer one
                        break
                    cosines += sum(shared) / (our_norm * their_norm or 1)
                total += cosines * math.exp(-((our_length - their_length) ** 2) / (2 * 6**2))
            scores.append(10 * total / ORDERS / len(references))
        return scores

    def _weights(self, sentence: Sentence) -> list[tuple[dict[str, float], float]]:
        """For each length, each n-gram's TF-IDF, and their norm."""
        orders = []
        for ngrams in sentence.ngrams:
            weights = dict.fromkeys(ngrams, 0.0)
            for ngram in ngrams:
                weights[ngram] += self._rarity.get(ngram, self._rarest)
            orders.append((weights, math.hypot(*weights.values())))
        return orders
