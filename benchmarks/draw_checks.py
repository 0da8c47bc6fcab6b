"""Draw cases of one calibration model on numbered sheets, and print their rows for checks.tsv.

Usage: draw_checks.py DATA MODEL COUNT >> benchmarks/checks.tsv

Fill in each row's `label` from the sheets: the true value (`a|b` if both are, `-` if none is), or y or n
where the row has a `claim`. Then run calibration.py.
"""

import json
import random
import sys
from itertools import islice
from pathlib import Path

from calibration import photos
from sheets import draw_sheet

from cgvqg.scene.reader import SceneReader
from cgvqg.scene.referents import referents
from cgvqg.scene.survey import suited, survey

ON_A_SHEET = 15


def cases(scene, model):
    """(box, claim, evidence) for each case that the scene holds."""
    for subject in [None, *(each for each in referents(scene) if len(each.things) == 1)]:
        if any(each.id == model and each.source == "look" for each in suited(scene, subject)):
            yield subject and subject.thing.box, "", None
    for thing in (*scene.things, *scene.surroundings):
        own = thing.name.lineage[-1].word if thing in scene.surroundings else "renaming"
        if thing.evidence and model == ("subject" if thing is scene.subject else own):
            yield thing.box, thing.name.word, thing.evidence
    for fact in survey(scene, hard=True):
        if fact.subject and fact.aspect.source != "look" and model in (fact.aspect.id, fact.aspect.source):
            yield fact.subject.thing.box, fact.value, fact.evidence


def main(data, model, count):
    splits = [data / "everyday/val.jsonl", data / "coco-questions/val.jsonl.gz"]
    found = [photo for split in splits for photo, _ in photos(split)]
    random.Random(0).shuffle(found)
    reader = SceneReader()
    drawn = list(
        islice(((photo, *case) for photo in found for case in cases(reader.read(photo), model)), count)
    )
    for start in range(0, len(drawn), ON_A_SHEET):
        page = enumerate(drawn[start : start + ON_A_SHEET], start)
        tiles = [(photo.pixels, box, f"{number} {claim}") for number, (photo, box, claim, _) in page]
        draw_sheet(tiles, f"checks-{start // ON_A_SHEET}.png", columns=5, side=280)
    for photo, box, claim, evidence in drawn:
        corners = json.dumps([round(x, 3) for x in box]) if box else ""
        name = Path(photo.name).relative_to(data).as_posix()
        print(model, name, corners, claim, "", json.dumps(evidence) if evidence else "", sep="\t")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2], int(sys.argv[3]))
