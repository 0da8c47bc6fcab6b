"""Fit the weights by which a photo's questions are chosen, and rewrite `questions/weights.json`.

    python benchmarks/fit_weights.py DATA [--split val] [--split train] [--photos 1000] [--rounds 30]

An evolution strategy, starting from the present weights, moves the scores of five questions a photo toward
GOALS. It knows nothing of how a question reads, so BOUNDS keep it from buying a score with dull ones.
"""

import argparse
import json
from functools import cache
from pathlib import Path

import numpy as np

import cgvqg
from cgvqg.datasets import read_dataset
from cgvqg.evaluation.overlap import Sentence, bleu, bleu_counts, precision_and_recall, rouge_l
from cgvqg.evaluation.scorer import DISTINCT_PHOTOS
from cgvqg.evaluation.wording import ObjectNames, asks_whether, is_yes_no, scored_words
from cgvqg.questions import merit, writer
from cgvqg.questions.choosing import Pool, choose
from cgvqg.text.words import sentence

# Each score's goal, and the shortfall that counts as one miss: negative where less is better.
GOALS = {
    "bleu4": (9, 0.7),
    "mbleu1": (38.3, -0.6),
    "mbleu3": (5.3, -0.6),
    "recall": (43, 0.9),
    "ghost": (0.5, -0.2),
    "specific": (66, 1),
    "yes_no": (26, -0.7),
    "distinct": (72, 1.2),
    "relation": (27.5, 1),
}
BOUNDS = {
    "log probability": (1, 1),
    "oddness": (-3, -3),
    "excess length": (-2, -2),
    "slightness": (-99, -7),
    "doubt": (-150, -80),
    "prominence": (3, 99),
    "same category": (-99, -3),
    "shared triple": (-99, -28),
    "opens how many people are": (-99, 6),
    "same subject": (-99, -0.5),
    "relation": (28.5, 99),
    "first relation": (25, 99),
    "luck": (2, 7),
    "composed": (-99, -1.5),
    "opens how many": (-99, 6),
    "length": (0, 1),
}
STEPS = {"doubt": 8, "length": 0.25, "interest": 0.25, "shared word": 0.25, "shared pair": 0.3}  # others: 0.8
NAMES = ObjectNames(set())
TRIALS = 12  # pairs, in a round


class Photo:
    """Its candidates, with what each would add to the scores."""

    def __init__(self, example, candidates, seed):
        self.pool = Pool(candidates, seed)
        self.candidates = candidates
        self.human = [Sentence(scored_words(question.text)) for question in example.questions]
        self.present = {each.label for each in example.objects}
        self.has_two = any(candidate.kinds > 1 for candidate in candidates)
        self.measure, self.measure_set = cache(self._measure), cache(self._measure_set)

    def _measure(self, index):
        candidate = self.candidates[index]
        asked = Sentence(scored_words(sentence(candidate.words)))
        named = NAMES.named_in(asked.words)
        is_ghost = bool(named - self.present) and not asks_whether(asked.words)
        flags = [
            1,
            is_ghost,
            bool(named & self.present),
            is_yes_no(asked.words),
            candidate.kinds > 1,
            self.has_two,
        ]
        recalls = [rouge_l(*precision_and_recall(asked, human)) for human in self.human]
        return asked, [*flags, *bleu_counts(asked, self.human)], recalls

    def _measure_set(self, chosen):
        asked, counts, recalls = zip(*map(self.measure, chosen), strict=True)
        mutual = [bleu_counts(each, asked[:i] + asked[i + 1 :] or self.human) for i, each in enumerate(asked)]
        return asked, np.sum(counts, axis=0), np.sum(mutual, axis=0), np.max(recalls, axis=0).mean()


def photos_of(examples):
    """Ask as a user would, and keep the candidates that the chooser was last given."""
    asker, given = cgvqg.load(), []

    def choose_and_keep(candidates, wanted, one_each, weights, seed):
        given[:] = candidates, seed
        return choose(candidates, wanted, one_each, weights, seed)

    writer.choose = choose_and_keep
    return [Photo(example, *given) for example in examples if asker.ask(example.photo, 5).questions]


def scores(photos, weights):
    sets = (photo.measure_set(tuple(sorted(photo.pool.best(5, weights)))) for photo in photos)
    asked, counts, mutual, recalls = zip(*sets, strict=True)
    questions, ghost, specific, yes_no, relations, could_relate, *matches = np.sum(counts, axis=0)
    within = bleu(np.sum(mutual, axis=0)[None].astype(float))[0]
    starts = range(0, max(len(asked) - DISTINCT_PHOTOS, 0) + 1, DISTINCT_PHOTOS)
    texts = [[each.words for photo in asked[at : at + DISTINCT_PHOTOS] for each in photo] for at in starts]
    shares = {
        "bleu4": bleu(np.array([matches], float))[0, 3],
        "mbleu1": within[0],
        "mbleu3": within[2],
        "recall": np.mean(recalls),
        "ghost": ghost / questions,
        "specific": specific / questions,
        "yes_no": yes_no / questions,
        "distinct": np.mean([len(set(each)) / len(each) for each in texts]),
        "relation": relations / max(could_relate, 1),
    }
    return {name: 100 * float(share) for name, share in shares.items()}


def shortfall(values):
    return sum(
        np.logaddexp(0, 1.5 * (goal - values[name]) / unit) ** 1.3 for name, (goal, unit) in GOALS.items()
    )


def fit(photos, rounds):
    names, random = list(merit.WEIGHTS), np.random.default_rng(0)
    weights = np.array(list(merit.WEIGHTS.values()), float)
    steps = np.array([STEPS.get(name, 0.8) for name in names])
    least, most = np.array([BOUNDS.get(name, (-99, 99)) for name in names]).T
    for done in range(rounds):
        noise = random.normal(size=(TRIALS, len(names))) * steps * (1.5 - done / rounds)
        trials = np.clip(weights + np.vstack([noise, -noise]), least, most)
        misses = [shortfall(scores(photos, dict(zip(names, trial, strict=True)))) for trial in trials]
        weights = trials[np.argsort(misses)[: TRIALS // 2]].mean(axis=0).round(2)
        values = scores(photos, dict(zip(names, weights, strict=True)))
        print(done + 1, *(f"{name} {value:.2f}" for name, value in values.items()), flush=True)
    return dict(zip(names, weights.tolist(), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", action="append")
    parser.add_argument("--photos", type=int, default=1000, help="at most, from each split")
    parser.add_argument("--rounds", type=int, default=30)
    arguments = parser.parse_args()
    examples = []
    for split in arguments.split or ["val"]:
        # As in `val`, three questions a photo: with more or fewer, the scores would mean something else.
        usable = (
            e
            for e in read_dataset(arguments.data, split=split)
            if e.photo and e.objects and len(e.questions) == 3
        )
        examples += list(usable)[: arguments.photos]
    merit.FILE.write_text(json.dumps(fit(photos_of(examples), arguments.rounds), indent=1) + "\n")


if __name__ == "__main__":
    main()
