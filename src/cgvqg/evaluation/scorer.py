"""Score one system's questions against a data set's, in all and by category, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from cgvqg.datasets.examples import Example
from cgvqg.errors import CgvqgError
from cgvqg.evaluation.matching import by_example
from cgvqg.evaluation.overlap import (
    REMEMBERED,
    Cider,
    Sentence,
    bleu_counts_of_each,
    mutual_bleu_counts,
    precision_and_recall,
    rouge_l,
)
from cgvqg.evaluation.predictions import Prediction
from cgvqg.evaluation.tallies import Tally, scores_from
from cgvqg.evaluation.wording import ObjectNames, Words, asks_whether, is_yes_no, scored_words
from cgvqg.results.rows import Result
from cgvqg.text.categories import CATEGORIES
from cgvqg.text.labelling.categorize import categorize

DISTINCT_PHOTOS = 100  # the share of distinct questions falls as photos are added, so their number is fixed
SEED = 0
OTHER = "other"
_ALL = ""  # the photo as a whole, beside the categories


@dataclass(frozen=True)
class Scores:
    values: dict[str, float]  # without the scores that do not apply
    intervals: dict[str, tuple[float, float]]  # 95%
    by_category: dict[str, "Scores"] = field(default_factory=dict)


class Scorer:
    """`Scorer(examples).score(rows).values["bleu4"]`. One scorer serves any number of systems."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self._examples = in_order(examples)
        self._cider = Cider([scored_words(q.text) for q in example.questions] for example in self._examples)
        self._categorize = cache(categorize)
        self._draws = lru_cache(1)(_draws)  # the same for every system
        self._sentence = lru_cache(REMEMBERED)(lambda text: Sentence(scored_words(text)))
        annotated = [example.objects for example in self._examples if example.objects]
        names = ObjectNames({found.label for objects in annotated for found in objects})
        self._named_in = lru_cache(REMEMBERED)(names.named_in)
        # About 1% of COCO's photos hold no object. Many more than that were just never annotated.
        self._fully_annotated = len(annotated) >= 0.9 * len(self._examples)

    def score(self, rows: Iterable[Result | Prediction], resamples: int = 0) -> Scores:
        """Score the photos that the rows are about. Intervals need `resamples`."""
        predictions = (Prediction.of(row) if isinstance(row, Result) else row for row in rows)
        return self.score_matched(by_example(predictions, self._examples), resamples)

    def score_matched(self, by_key: Mapping[str, Prediction], resamples: int = 0) -> Scores:
        pairs = [(example, by_key[example.key]) for example in self._examples if example.key in by_key]
        if not pairs:
            raise CgvqgError("no row is about a photo of the data set")
        selects = any(question.category for _, prediction in pairs for question in prediction.questions)
        counts: dict[str, dict[int, NDArray[np.float64]]] = defaultdict(dict)
        texts: dict[str, list[Words]] = defaultdict(list)
        for photo, (example, prediction) in enumerate(pairs):
            kinds = [q.category or self._categorize(q.text) or OTHER for q in prediction.questions]
            tallies = self._tally(example, prediction, kinds, selects)
            table = np.array([tally.counts for tally in tallies.values()])
            for category, row in zip(tallies, table, strict=True):
                counts[category][photo] = row
            counts[_ALL][photo] = table.sum(axis=0)
            if photo < DISTINCT_PHOTOS:
                for question, kind in zip(prediction.questions, kinds, strict=True):
                    texts[kind].append(scored_words(question.text))
                    texts[_ALL].append(texts[kind][-1])
        sums = _resampled_sums(counts, self._draws(len(pairs), resamples))
        names = [name for name in CATEGORIES if name in sums] + sorted(sums.keys() - {*CATEGORIES, _ALL})
        by_category = {name: _summary(sums[name], len(pairs), texts[name], {}) for name in names}
        return _summary(sums[_ALL], len(pairs), texts[_ALL], by_category)

    def _tally(
        self, example: Example, prediction: Prediction, kinds: list[str], selects: bool
    ) -> dict[str, Tally]:
        tallies: dict[str, Tally] = defaultdict(Tally)
        asked = [self._sentence(question.text) for question in prediction.questions]
        human = [self._sentence(question.text) for question in example.questions]
        overlaps = [[precision_and_recall(question, reference) for reference in human] for question in asked]
        human_kinds = [q.category or self._categorize(q.text, q.answer) or OTHER for q in example.questions]
        annotated = bool(example.objects) or self._fully_annotated
        present = {found.label for found in example.objects or []}

        bleus = bleu_counts_of_each(asked, human)
        mutual_bleus = mutual_bleu_counts(asked) if len(asked) > 1 else []

        for i, (question, cider) in enumerate(zip(asked, self._cider.scores(asked, human), strict=True)):
            tally, (text, meant) = tallies[kinds[i]], prediction.questions[i]
            tally.add_question()
            tally.add_bleu("bleu", bleus[i])
            if mutual_bleus:
                tally.add_bleu("mbleu", mutual_bleus[i])
            tally.add("rouge_l", rouge_l(*map(max, zip(*overlaps[i], strict=True))))
            tally.add("cider", cider)
            tally.add("yes_no", is_yes_no(question.words))
            if meant in CATEGORIES:
                tally.add("in_category", self._categorize(text) == meant)
            if annotated:
                named = self._named_in(question.words)
                tally.add("ghost", bool(named - present) and not asks_whether(question.words))
                tally.add("specific", bool(named & present))

        for i, kind in enumerate(human_kinds):
            tallies[kind].add("recall", max((rouge_l(*row[i]) for row in overlaps), default=0))
        if prediction.labels is not None:
            for label in present:
                tallies[_ALL].add("found", label in prediction.labels)
        if selects:
            chosen = {question.category for question in prediction.questions if question.category}
            for kind in chosen - {OTHER}:
                tallies[kind].add("selector_precision", kind in human_kinds)
            for kind in set(human_kinds) - {OTHER}:
                tallies[kind].add("selector_recall", kind in chosen)
        return tallies


def in_order(examples: Iterable[Example]) -> list[Example]:
    """Those with questions, by name, so that "the first 100" does not depend on a file's order."""
    asked_about = (example for example in examples if example.questions)
    return sorted(asked_about, key=lambda example: (PurePath(example.photo or example.key).stem, example.key))


def _draws(photos: int, resamples: int) -> list[NDArray[np.uint8]]:
    """How often each resample has each photo. A hundred resamples at a time, to bound the memory."""
    random, chances = np.random.default_rng(SEED), np.full(photos, 1 / photos)
    sizes = [min(100, resamples - done) for done in range(0, resamples, 100)]
    return [random.multinomial(photos, chances, size).T.astype(np.uint8, order="C") for size in sizes]


def _resampled_sums(
    counts: Mapping[str, Mapping[int, NDArray[np.float64]]], draws: list[NDArray[np.uint8]]
) -> dict[str, NDArray[np.float64]]:
    """For each category, the sum over all photos, and below it the sum over each resample of them."""
    tables = {name: (np.array(list(rows)), np.array(list(rows.values()))) for name, rows in counts.items()}
    sums = {name: [table.sum(axis=0, keepdims=True)] for name, (_, table) in tables.items()}
    for times in draws:
        for name, (rows, table) in tables.items():
            sums[name].append(times[rows].astype(float).T @ table)
    return {name: np.concatenate(parts) for name, parts in sums.items()}


def _summary(
    sums: NDArray[np.float64], photos: int, texts: list[Words], by_category: dict[str, Scores]
) -> Scores:
    values, intervals = {}, {}
    for name, samples in scores_from(sums, photos).items():
        if not np.isnan(samples[0]):
            values[name] = float(samples[0])
        if len(resampled := samples[1:][~np.isnan(samples[1:])]):
            low, high = np.percentile(resampled, [2.5, 97.5])
            intervals[name] = (float(low), float(high))
    if texts:  # no interval: a resample repeats photos, and so their questions
        values["distinct"] = 100 * len(set(texts)) / len(texts)
    return Scores(values, intervals, by_category)
