"""Fit the scene's confidences, and write them to scene/tables/calibration.json.

Usage: calibration.py DATA [--checks-only]

DATA holds coco-questions/ and everyday/. Detections, counts and absences are fitted to COCO's boxes, on `val` and the
first training photos. Detections of what the photo is of also count on everyday/val, where the detector meets things that it
has no label for. Names, places and aspects are fitted to checks.tsv: model-labelled, on the same photos.

Each aspect's line is cross-validated: every check is judged by weights that were fitted without it.
"""

import csv
import gzip
import json
import sys
from collections import Counter, defaultdict
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from cgvqg.arrays import softmax
from cgvqg.images import read_photo
from cgvqg.scene import calibration
from cgvqg.scene.aspects import ANSWERED, UNSUITED, bundled_aspects
from cgvqg.scene.geometry import Box
from cgvqg.scene.reader import SceneReader
from cgvqg.scene.regions import SCENE, WHOLE, Region
from cgvqg.vision.detector import PHOTO_SIZE

CHECKS = Path(__file__).with_name("checks.tsv")
TRAINING_PHOTOS = 1500
RARE = 0.35  # scales a label's or a value's own feature, which holds its weight nearer to zero


def photos(path, most=None):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        rows = [row for row in map(json.loads, file) if row["file_name"]][:most]
    return [(read_photo(path.parent / row["file_name"], at_least=PHOTO_SIZE), row) for row in rows]


def fit(name, cases):
    """Update one model from (evidence, right) pairs, and say how it does on them."""

    def scale(key):
        return RARE if key.startswith(("label ", "value ")) else 3 if key == "bias" else 1

    columns = DictVectorizer()
    table = columns.fit_transform([{k: v * scale(k) for k, v in each.items()} for each, _ in cases])
    right = np.array([is_right for _, is_right in cases])
    model = LogisticRegression(fit_intercept=False, max_iter=2000).fit(table, right)
    weights = zip(columns.feature_names_, model.coef_[0], strict=True)
    calibration.fitted()[name] = {key: round(weight * scale(key), 3) for key, weight in weights}
    report(name, model.predict_proba(table)[:, 1], right)


def detections(reader, coco, everyday):
    for photo, row in coco:
        finder, _, examined = reader.finder(photo)
        for each in examined:
            boxes = [Box(*x["box"]) for x in row["objects"] if x["label"] == each.name.coco]
            yield finder.evidence(each), any(each.box.overlap(box) > 0.3 for box in boxes)
    for photo, row in everyday:
        finder, _, examined = reader.finder(photo)
        true = {*row["names"], *row.get("also_true", ())}
        for each in examined:
            # Only the subject is labelled, so what often stands beside a subject tells nothing.
            if each.box.area > 0.15 and not each.name.is_a("person", "furniture", "road vehicle", "tableware"):
                yield finder.evidence(each), not true.isdisjoint({each.name.word, each.name.coco, *each.name.also})


def counts_and_absences(reader, coco):
    counts, absences = [], []
    for photo, row in coco:
        scene, annotated = reader.read(photo), Counter(each["label"] for each in row["objects"])
        for label, name in reader.vocabulary.by_coco.items():
            if evidence := scene.count_evidence(name):
                counts.append((evidence, len(scene.named(name)) == annotated[label]))
            elif (evidence := scene.absence_evidence(name)) and evidence["in the photo"] > -7:
                absences.append((evidence, not annotated[label]))
    return counts, absences


def fit_values(aspect, cases):
    """A softmax over the aspect's values, from (likeness by value, true values), pulled toward the default."""
    values = list(cases[0][0])
    logits = np.array([[likeness.get(value, (-99, 0)) for value in values] for likeness, _ in cases])
    true = np.array([[value in right for value in values] for _, right in cases])

    def chances(weights, rows):
        return softmax(logits[rows] @ weights[:2] + weights[2:])

    def fitted_on(rows):
        start = np.array([1.0, 0.0, *[0.0] * len(values)])
        pull = np.array([2, 2, *[0.05 if value == UNSUITED else 0.25 for value in values]])

        def loss(weights):
            right = (chances(weights, rows) * true[rows]).sum(axis=1)
            return -np.log(right + 1e-3).sum() + pull @ (weights - start) ** 2

        return minimize(loss, start, bounds=[(0.2, 3), (0, 3), *[(-6, 6)] * len(values)]).x

    folds = np.arange(len(cases)) % 5
    held_out = np.zeros(true.shape)
    for fold in range(5):
        held_out[folds == fold] = chances(fitted_on(folds != fold), folds == fold)
    held_out[:, values.index(UNSUITED)] = 0
    is_right = true[np.arange(len(cases)), held_out.argmax(axis=1)]
    report(aspect.id, held_out.max(axis=1), is_right, aspect.sure)
    names = ["region", "photo", *(f"value {value}" for value in values)]
    weights = fitted_on(folds >= 0).round(3).tolist()
    calibration.fitted()[aspect.id] = dict(zip(names, weights, strict=True))


def report(name, chances, right, least=ANSWERED):
    kept = chances >= least
    share = f"{right[kept].mean():.0%}" if kept.any() else ""
    print(f"| {name} | {len(right):,} | {least} | {kept.sum():,} | {share} |")


def fit_checks(reader, data):
    with CHECKS.open(newline="") as file:
        checks = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    cases, aspects = defaultdict(list), bundled_aspects()
    for path, group in groupby(sorted(checks, key=itemgetter("photo")), itemgetter("photo")):
        scene = reader.read(read_photo(data / path, at_least=PHOTO_SIZE))
        for check in group:
            model, aspect = check["model"], aspects.get(check["model"])
            if aspect and aspect.source == "look":
                box = Box(*json.loads(check["box"])) if check["box"] else WHOLE
                likeness = scene.likeness(aspect, SCENE if aspect.region == "scene" else Region(aspect.region, box))
                cases[model].append((likeness, {x if x in likeness else UNSUITED for x in check["label"].split("|")}))
            else:
                cases[model].append((json.loads(check["evidence"] or "null"), check["label"] == "y"))
    for model, found in sorted(cases.items()):
        if model in aspects and aspects[model].source == "look":
            fit_values(aspects[model], found)
        elif found[0][0]:
            fit(model, found)
        else:  # a relation, which has no evidence to weigh: the table's `trust` holds the share that is right
            report(model, np.ones(len(found)), np.array([right for _, right in found]))


def main():
    data, reader = Path(sys.argv[1]), SceneReader()
    print("| model | cases | threshold | over it | right |\n|---|---|---|---|---|")
    fit_checks(reader, data)
    if "--checks-only" not in sys.argv:
        coco = photos(data / "coco-questions/val.jsonl.gz")
        coco += photos(data / "coco-questions/train.jsonl.gz", TRAINING_PHOTOS)
        coco = [(photo, row) for photo, row in coco if row["objects"]]
        fit("detection", list(detections(reader, coco, photos(data / "everyday/val.jsonl"))))
        for name, cases in zip(("count", "absence"), counts_and_absences(reader, coco), strict=True):
            fit(name, cases)
    calibration.WEIGHTS.write_text(json.dumps(calibration.fitted(), indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
