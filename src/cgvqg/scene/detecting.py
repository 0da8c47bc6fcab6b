"""Run the detector only if the box head is in doubt, and only as large as the doubt calls for."""

from collections.abc import Sequence
from itertools import combinations

from cgvqg.arrays import sigmoid
from cgvqg.images import Photo
from cgvqg.results.rows import DetectedObject
from cgvqg.scene.calibration import log_odds
from cgvqg.scene.geometry import Box
from cgvqg.scene.things import SURE, Detection
from cgvqg.scene.vocabulary import ANIMAL, PERSON, Vocabulary
from cgvqg.vision.detector import CELLS, STRIDE, Detector
from cgvqg.vision.proposals import Proposal
from cgvqg.vision.regions import fractions

TRACE = 0.08  # the weakest detection that is a doubt
CLEAR, CLUTTERED = 1.0, 1.6  # doubt about the labels: under one no detector runs, over the other all of it
FEWER_CELLS, LEAST_CELLS = 126, 108
ENLARGEMENT = 1.5  # a small photo gains nothing by more


def detections(
    photo: Photo, proposals: Sequence[Proposal], detector: Detector, vocabulary: Vocabulary
) -> list[Detection]:
    """Surest first, with scores on the detector's scale."""
    names = vocabulary.by_coco
    if not (cells := cells_needed(proposals, photo.pixels.size, vocabulary)):
        found = (
            Detection(names[each.label], _score(each), Box(*each.box), each.chance) for each in proposals
        )
        return [each for each in found if each.score >= TRACE]
    boxed = ((each, box_of(each, photo)) for each in detector.detect(photo, TRACE, cells))
    return [Detection(names[x.label], x.score, box, _support(x.label, box, proposals)) for x, box in boxed]


def cells_needed(proposals: Sequence[Proposal], size: tuple[int, int], vocabulary: Vocabulary) -> int:
    """The size of the detector's grid, or 0 if the proposals will do."""
    surest = {each.label: each.chance for each in reversed(proposals)}
    # The root gives weight to faint traces, which is how small things show in the tower's coarse patches.
    doubt = sum(chance**0.5 * (1 - chance) for chance in surest.values())
    if doubt < CLEAR and not _needs_a_second_opinion(proposals, vocabulary):
        return 0
    most = max(round(size[0] * size[1] * (ENLARGEMENT / STRIDE) ** 2), LEAST_CELLS)
    return min(CELLS if doubt > CLUTTERED else FEWER_CELLS, most)


def box_of(found: DetectedObject, photo: Photo) -> Box:
    return Box(*fractions([found], photo.width, photo.height)[0].clip(0, 1).tolist())


def _needs_a_second_opinion(proposals: Sequence[Proposal], vocabulary: Vocabulary) -> bool:
    likely = [each for each in proposals if each.chance > 0.5]
    # The box head sees what the tower sees, so neither would catch the other taking a person for an animal.
    if any(x.chance < SURE and vocabulary.by_coco[x.label].is_a(PERSON, ANIMAL) for x in likely):
        return True
    # It miscounts things that stand together, and gives one thing two labels.
    return any(
        a.label == b.label or Box(*a.box).overlap(Box(*b.box)) > 0.5 for a, b in combinations(likely, 2)
    )


def _support(label: str, box: Box, proposals: Sequence[Proposal]) -> float:
    return next((x.chance for x in proposals if x.label == label and box.overlap(Box(*x.box)) > 0.2), 0.0)


def _score(proposal: Proposal) -> float:
    """The score at which the detector is as often right on `val`. A faint proposal stays a doubt."""
    return round(max(float(sigmoid(1.6 * log_odds(proposal.chance) + 0.2)), proposal.chance), 3)
