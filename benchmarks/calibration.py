"""Fit the scene's confidences, and write them to scene/tables/calibration.json.

Usage: calibration.py DATA

DATA holds coco-questions/ and everyday/. Detections, counts and absences are fitted to COCO's boxes, on `val` and the
first training photos. Detections of what the photo is of also count on everyday/val, where the detector meets things that it
has no label for. Names and aspects are fitted to people's answers, and to the model-labelled checks in checks.tsv.
"""

import csv
import gzip
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from cgvqg.images import read_photo
from cgvqg.scene import calibration
from cgvqg.scene.geometry import Box
from cgvqg.scene.reader import SceneReader
from cgvqg.vision.detector import PHOTO_SIZE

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
    chances = model.predict_proba(table)[:, 1]
    cells = [f"{np.sum(chances >= p)}, {right[chances >= p].mean():.0%}" for p in (0.8, 0.9) if chances.max() >= p]
    print(f"| {name} | {len(cases)}, {right.mean():.0%} | {' | '.join(cells)} |")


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


def main():
    data, reader = Path(sys.argv[1]), SceneReader()
    coco = photos(data / "coco-questions/val.jsonl.gz")
    coco += photos(data / "coco-questions/train.jsonl.gz", TRAINING_PHOTOS)
    coco = [(photo, row) for photo, row in coco if row["objects"]]
    everyday = photos(data / "everyday/val.jsonl")
    print("| model | cases, right | over 0.8, right | over 0.9, right |\n|---|---|---|---|")
    fit("detection", list(detections(reader, coco, everyday)))
    for name, cases in zip(("count", "absence"), counts_and_absences(reader, coco), strict=True):
        fit(name, cases)
    calibration.WEIGHTS.write_text(json.dumps(calibration.fitted(), indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
