"""Choose a photo's questions from its candidates: good ones, unlike each other, about different things."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from cgvqg.arrays import Array
from cgvqg.questions.checks.candidates import Candidate
from cgvqg.questions.english.form import Words
from cgvqg.questions.merit import NATURAL, WEIGHTS, Weights, likenesses, traits

SET_SIZE = 5  # in each so many questions, one should relate two things
ABOUT_NOTHING = 4  # and at most this many may be yes/no questions about no object, which never run out
_SHARED = ("shared word", "shared pair", "shared triple")


def choose(
    candidates: Sequence[Candidate],
    wanted: int,
    one_each: bool = False,
    weights: Weights = WEIGHTS,
    seed: int = 0,
) -> list[Candidate]:
    """Up to `wanted`, best first. With `one_each`, no category comes twice."""
    if not candidates:
        return []
    chosen = Pool(candidates, seed, one_each).best(wanted, weights)
    return [candidates[index] for index in chosen]


class Pool:
    """One photo's candidates as arrays, which any weights can choose from."""

    def __init__(self, candidates: Sequence[Candidate], seed: int, one_each: bool = False) -> None:
        self._candidates, self._one_each = candidates, one_each
        each = [traits(candidate, seed) for candidate in candidates]
        self._traits = np.array([[found.get(name, 0) for name in WEIGHTS] for found in each], np.float64)
        self._likenesses = [likenesses(candidate) for candidate in candidates]
        self._relates = np.array([candidate.kinds > 1 for candidate in candidates])
        is_mixed = len({candidate.category for candidate in candidates}) > 1
        self._is_idle = np.array([is_mixed and each.yes_no and not each.objects for each in candidates])

        columns: dict[tuple[Words, int], int] = {}
        held = [[columns.setdefault(run, len(columns)) for run in _runs(each.words)] for each in candidates]
        self._runs = np.zeros((len(candidates), len(columns)))
        self._runs[np.repeat(np.arange(len(held)), list(map(len, held))), np.concatenate(held)] = 1
        self._run_lengths = np.array([len(words) for words, _ in columns])
        self._against = cache(self._compare)

    def best(self, wanted: int, weights: Weights) -> list[int]:
        chosen = self._fill(wanted, weights, np.zeros(len(self._candidates)))
        # "What is the person holding?" rules out all that name it, so a short set may do better without.
        if len(chosen) < wanted <= SET_SIZE and not self._one_each:
            for hides in [self._candidates[index].hides for index in chosen]:
                barred = np.array([bool(hides) and each.hides == hides for each in self._candidates], float)
                chosen = max(chosen, self._fill(wanted, weights, barred), key=len)
        merits = self._traits @ [NATURAL[name] for name in WEIGHTS]
        return sorted(chosen, key=lambda index: -merits[index])

    def _fill(self, wanted: int, weights: Weights, clashes: Array) -> list[int]:
        """Fill the places in turn, then let each be filled again now that the others are known."""
        merits = self._traits @ [weights[name] for name in WEIGHTS]
        costs = np.array([0, *(weights[name] for name in _SHARED)])[self._run_lengths]
        alike = np.array([weights[name] for name in self._likenesses[0]])
        sets = -(-wanted // SET_SIZE)
        chosen: list[int] = []
        # What the chosen questions add up to.
        used, likeness = np.zeros(len(costs)), np.zeros(len(merits))

        def count(index: int, times: int) -> None:
            clashing, alike_in = self._against(index)
            used[:] += times * self._runs[index]
            clashes[:] += times * clashing
            likeness[:] += times * (alike_in @ alike)

        for turn in range(2 * wanted):
            if turn >= wanted and chosen:
                count(chosen.pop(0), -1)
            # A run of words that one question has is new to being shared, and so costs for both.
            scores = merits + likeness + self._runs @ (costs * ((used > 0) * 1.0 + (used == 1)))
            if self._relates[chosen].sum() <= len(chosen) // SET_SIZE:
                scores += weights["first relation"] * self._relates
            is_barred = (clashes > 0) | (
                self._is_idle & (self._is_idle[chosen].sum() >= ABOUT_NOTHING * sets)
            )
            if not is_barred.all():
                chosen.append(int(np.where(is_barred, -np.inf, scores).argmax()))
                count(chosen[-1], 1)
        return chosen

    def _compare(self, index: int) -> tuple[Array, Array]:
        """Which candidates may not stand beside this one, and in which respects each is like it."""
        this, respects = self._candidates[index], self._likenesses[index].items()
        clashing = [
            _clash(this, other) or (self._one_each and this.category == other.category)
            for other in self._candidates
        ]
        alike_in = [
            [value is not None and other[name] == value for name, value in respects]
            for other in self._likenesses
        ]
        return np.array(clashing), np.array(alike_in, np.float64)


def _clash(first: Candidate, second: Candidate) -> bool:
    """Whether one gives the other's answer away, or both ask the same thing."""
    return (
        first.gist == second.gist
        or first.words == second.words
        or not first.hides.isdisjoint(second.tells)
        or not second.hides.isdisjoint(first.tells)
        or not first.hides.isdisjoint(second.hides)
    )


@lru_cache(maxsize=8192)
def _runs(words: Words) -> tuple[tuple[Words, int], ...]:
    """Its runs of one to three words, each with its turn: a second "the" is shared only with a second."""
    runs = Counter(words[at : at + n] for n in (1, 2, 3) for at in range(len(words) - n + 1))
    return tuple((run, turn) for run, times in runs.items() for turn in range(times))
