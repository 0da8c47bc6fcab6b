"""Fit a language model's confidence, or report on it, from what answer_replies.py recorded.

Usage: python benchmarks/answer_calibration.py fit VAL.jsonl
       python benchmarks/answer_calibration.py report TEST.jsonl

`fit` rewrites "probability" and "repeats" in scene/tables/calibration.json. Sure facts veto replies, so run
it after calibration.py.
"""

import json
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from fitting import logistic
from tqdm import tqdm

import cgvqg
from cgvqg.answers.evidence import gather, weigh
from cgvqg.answers.kinds import kind_of
from cgvqg.answers.language_model import ModelAnswerer
from cgvqg.answers.replies import Reply, normalize
from cgvqg.answers.server import SAMPLE_INSTRUCTIONS
from cgvqg.images import read_photo
from cgvqg.scene import calibration
from cgvqg.scene.reader import SceneReader


def read(path):
    """Each question with its photo's scene, which is read anew so that it is today's."""
    reader = SceneReader()
    for row in map(json.loads, tqdm(path.read_text().splitlines(), unit="photo", disable=None)):
        scenes = [reader.read(read_photo(row["photo"]))]
        yield from ((asked, scenes) for asked in row["questions"])


def cases_of(asked, scenes):
    reply, samples = Reply(**asked["reply"]), len(SAMPLE_INSTRUCTIONS)
    # A sample repeats the likeliest reply with that reply's probability, so no sampling is needed here.
    p = reply.probability
    versions = [("probability", reply, 1)] + [
        ("repeats", Reply(reply.text, repeats=k), p**k * (1 - p if k < samples else 1))
        for k in range(samples + 1)
    ]
    for model, version, share in versions:
        if found := gather(asked["question"], version, scenes):
            yield model, (found[1], found[0] == normalize(asked["answer"]), share)


def fit(path):
    cases = defaultdict(list)
    for asked, scenes in read(path):
        for model, case in cases_of(asked, scenes):
            cases[model].append(case)
    models = calibration.fitted() | {model: logistic(each) for model, each in cases.items()}
    calibration.WEIGHTS.write_text(json.dumps(models, indent=1, sort_keys=True) + "\n")


def percent(flags):
    return f"{100 * np.mean(flags):.1f}%" if len(flags) else "-"


def table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print()


def report(path):
    weighed = ((q, weigh(q["question"], Reply(**q["reply"]), scenes)) for q, scenes in read(path))
    asked, answers = zip(*weighed, strict=True)
    truths = [normalize(q["answer"]) for q in asked]
    sure = np.array([answer.confidence if answer else -1 for answer in answers])
    right = np.array([bool(a) and a.text == truth for a, truth in zip(answers, truths, strict=True)])
    # Not yes/no by both the question's form and the person's answer.
    other = np.array([kind_of(q["question"]) != "yes_no" for q in asked]) & ~np.isin(truths, ["yes", "no"])
    default = sure >= [ModelAnswerer.default_minimum(answer.text) if answer else 0 for answer in answers]
    curve = {"default": default} | {least: sure >= least for least in (0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9)}
    table(
        ["minimum confidence", "answered", "right", "not yes/no: answered", "not yes/no: right"],
        [
            [least, percent(kept), percent(right[kept]), percent(kept[other]), percent(right[kept & other])]
            for least, kept in curve.items()
        ],
    )
    table(
        ["confidence", "answers", "mean confidence", "right"],
        [
            [f"{low} to {min(high, 1)}", inside.sum(), percent(sure[inside]), percent(right[inside])]
            for low, high in pairwise([0, 0.3, 0.5, 0.7, 0.8, 0.9, 2])
            for inside in [(low <= sure) & (sure < high)]
        ],
    )
    categories = np.array([cgvqg.categorize(q["question"], q["answer"]) or "none" for q in asked])
    table(
        ["category", "questions", "answered", "right"],
        [
            [name, inside.sum(), percent(default[inside]), percent(right[inside & default])]
            for name, _ in Counter(categories).most_common()
            for inside in [categories == name]
        ],
    )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["fit", replies]:
            fit(Path(replies))
        case ["report", replies]:
            report(Path(replies))
        case _:
            sys.exit(__doc__)
