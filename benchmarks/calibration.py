"""Fit the scene's confidences, and write them to scene/tables/calibration.json.

Usage: calibration.py DATA [--checks-only] [--curves]

DATA holds coco-questions/ and everyday/. Detections, counts and absences are fitted to COCO's boxes, on
`val`, `sharp` and the first training photos. Large detections also count on everyday/val, where the detector
meets things that it has no label for. Names, places and aspects are fitted to checks.tsv, which is
model-labelled on the same photos.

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
import torch
from fitting import logistic
from safetensors.numpy import save_file

from cgvqg.images import read_photo
from cgvqg.scene import calibration
from cgvqg.scene.aspects import ANSWERED, UNSUITED, bundled_aspects
from cgvqg.scene.geometry import Box
from cgvqg.scene.reader import SceneReader
from cgvqg.scene.regions import SCENE, WHOLE, Region
from cgvqg.scene.values import SIGNS, outcomes, signs
from cgvqg.vision.detector import PHOTO_SIZE

CHECKS = Path(__file__).with_name("checks.tsv")
TRAINING_PHOTOS = 1500
PROBED = 120  # checks that an aspect needs for a probe


def photos(path, most=None):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        rows = [row for row in map(json.loads, file) if row["file_name"]][:most]
    return [(read_photo(path.parent / row["file_name"], at_least=PHOTO_SIZE), row) for row in rows]


def fit(name, cases):
    """Update one model from (evidence, right) pairs, and say how it does on them."""
    calibration.fitted()[name] = logistic([(evidence, right, 1) for evidence, right in cases])
    chances = [calibration.chance(name, evidence) for evidence, _ in cases]
    report(name, np.array(chances), np.array([right for _, right in cases]))


def detections(reader, coco, everyday):
    for photo, row in coco:
        finder, _, examined = reader.finder(photo)
        for each in examined:
            boxes = [Box(*x["box"]) for x in row["objects"] if x["label"] == each.name.coco]
            evidence = finder.verifier.evidence(each)
            if row.get("taught"):  # the box head knows these too well, so they get terms of their own
                evidence |= {"taught": 1.0, "support, if taught": evidence["support"]}
            yield evidence, any(each.box.overlap(box) > 0.3 for box in boxes)
    for photo, row in everyday:
        finder, _, examined = reader.finder(photo)
        true = {*row["names"], *row.get("also_true", ())}
        for each in examined:
            # Only the subject is labelled, so what often stands beside a subject tells nothing.
            if each.box.area > 0.15 and not each.name.is_a(
                "person", "furniture", "road vehicle", "tableware"
            ):
                yield (
                    finder.verifier.evidence(each),
                    not true.isdisjoint({each.name.word, each.name.coco, *each.name.also}),
                )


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
    """A softmax over its outcomes, from (signs, vector, true values), pulled toward the zero-shot one."""
    values = outcomes(aspect)
    evidence, vectors = (torch.tensor(np.array([case[part] for case in cases])).float() for part in (0, 1))
    true = torch.tensor([[value in right for value in values] for *_, right in cases])
    mean, reach = vectors.mean(dim=0), 10.0 * (len(cases) >= PROBED)
    start = torch.tensor([1.0, 0.0, 0.0])
    pull = torch.tensor([0.05 if value == UNSUITED else 0.25 for value in values])

    def chances(rows, weights, biases, probe):
        return (evidence[rows] @ weights + biases + reach * (vectors[rows] - mean) @ probe.T).softmax(dim=1)

    def fitted_on(rows):
        found = [
            x.requires_grad_()
            for x in (start.clone(), torch.zeros_like(pull), torch.zeros(len(pull), len(mean)))
        ]
        optimizer = torch.optim.LBFGS(found, max_iter=80, line_search_fn="strong_wolfe")

        def loss():
            optimizer.zero_grad()
            right = (chances(rows, *found) * true[rows]).sum(dim=1)
            prior = (
                2 * (found[0] - start).square().sum() + pull @ found[1].square() + 3 * found[2].square().sum()
            )
            (total := prior - (right + 1e-3).log().sum()).backward()
            return total

        optimizer.step(loss)
        return [x.detach() for x in found]

    folds, held_out = torch.arange(len(cases)) % 5, torch.zeros(true.shape)
    for fold in range(5):
        held_out[folds == fold] = chances(folds == fold, *fitted_on(folds != fold))
    held_out[:, values.index(UNSUITED)] = 0
    sure, best = held_out.max(dim=1)
    report(aspect.id, sure.numpy(), true[torch.arange(len(cases)), best].numpy(), aspect.sure)
    weights, biases, probe = fitted_on(folds >= 0)
    numbers = [round(x, 3) for x in torch.cat([weights, biases - reach * probe @ mean]).tolist()]
    calibration.fitted()[aspect.id] = dict(
        zip([*SIGNS, *(f"value {x}" for x in values)], numbers, strict=True)
    )
    calibration.probes().pop(aspect.id, None)
    if reach:
        calibration.probes()[aspect.id] = (reach * probe).numpy()


def report(name, chances, right, least=ANSWERED):
    kept = chances >= least
    share = f"{right[kept].mean():.0%}" if kept.any() else ""
    print(f"| {name} | {len(right):,} | {least} | {kept.sum():,} | {share} |")
    if "--curves" in sys.argv:
        print(
            *(
                f"   {p}: {np.sum(chances >= p)}, {right[chances >= p].mean():.0%}"
                for p in (0.7, 0.85, 0.9, 0.95)
                if chances.max() >= p
            )
        )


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
                region = SCENE if aspect.region == "scene" else Region(aspect.region, box)
                true = {x if x in aspect.values else UNSUITED for x in check["label"].split("|")}
                cases[model].append(
                    (
                        signs(scene.looks, reader.namer.embeddings, aspect, region),
                        scene.looks[region].vector,
                        true,
                    )
                )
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
        coco += photos(data / "coco-questions/sharp.jsonl.gz")
        taught = photos(data / "coco-questions/train.jsonl.gz", TRAINING_PHOTOS)
        coco += [(photo, row | {"taught": True}) for photo, row in taught]
        coco = [(photo, row) for photo, row in coco if row["objects"]]
        fit("detection", list(detections(reader, coco, photos(data / "everyday/val.jsonl"))))
        for name, cases in zip(("count", "absence"), counts_and_absences(reader, coco), strict=True):
            fit(name, cases)
    calibration.WEIGHTS.write_text(json.dumps(calibration.fitted(), indent=1, sort_keys=True) + "\n")
    save_file({name: x.astype(np.float16) for name, x in calibration.probes().items()}, calibration.PROBES)


if __name__ == "__main__":
    main()
