"""Cut a corpus into batches, and disturb its boxes as a detector would."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cgvqg.arrays import Array
from cgvqg.training.corpus import QUESTION_COLUMNS, Corpus
from cgvqg.vision.boxes import areas
from cgvqg.vision.regions import geometry

UNKNOWN_LABEL_SHARE = 0.02  # so that a label from the user's own boxes still means "some object"
HIDDEN_PHOTO_SHARE = 0.2


class Scenes(NamedTuple):
    """Images by regions, padded. Region 0 is the whole photo."""

    labels: Tensor
    geometry: Tensor
    appearance: Tensor  # zero where there is no photo
    present: Tensor
    meanings: Tensor | None = None  # of their names, where the labels do not give them


class Batch(NamedTuple):
    scenes: Scenes
    # One encoder pass is one image with one category.
    pass_image: Tensor
    pass_category: Tensor
    pass_asked: Tensor  # the selector's target
    pass_weight: Tensor  # how many passes a sampled one stands for
    question_pass: Tensor
    words: Tensor  # ending in END, then padded
    focus: Tensor
    aspects: Tensor  # negative for a question whose words are not learned
    forms: Tensor
    subjects: Tensor  # labels
    others: Tensor


def batch_order(corpus: Corpus, size: int, random: np.random.Generator) -> list[Array]:
    """Shuffled batches of images. Those with about as many regions go together, which saves padding."""
    regions = np.diff(corpus.tables["regions_offsets"])
    batches = []
    for pool in np.array_split(random.permutation(len(corpus)), max(1, len(corpus) // (size * 4))):
        batches += np.array_split(pool[np.argsort(regions[pool], kind="stable")], max(1, len(pool) // size))
    return [batches[index] for index in random.permutation(len(batches))]


def make_scenes(
    corpus: Corpus,
    images: Array,
    random: np.random.Generator | None,
    needed: tuple[Array, Array] | None = None,
) -> Scenes:
    """With `random`, small objects go missing, except the `needed` (image, region) pairs, and boxes shift."""
    rows, present = corpus.spans("regions", images)
    labels, boxes = corpus.tables["labels"][rows], corpus.tables["boxes"][rows]
    starts = corpus.tables["appearance_start"][images]
    has_photo = starts >= 0
    if random is not None:
        is_object = np.arange(rows.shape[1]) > 0
        missed = is_object & (random.random(present.shape) < 0.03 + 0.6 * np.exp(-areas(boxes) / 0.003))
        if needed is not None:
            missed[needed] = False
        present = present & ~missed
        size = np.tile(boxes[..., 2:] - boxes[..., :2], 2)
        boxes = np.clip(boxes + random.normal(0, 0.05, boxes.shape) * size * is_object[:, None], 0, 1)
        labels = np.where(is_object & (random.random(labels.shape) < UNKNOWN_LABEL_SHARE), 0, labels)
        has_photo &= random.random(len(images)) > HIDDEN_PHOTO_SHARE
    appearance = np.zeros((*rows.shape, corpus.appearance.shape[1]), np.float32)
    image, region = np.nonzero(present & has_photo[:, None])
    appearance[image, region] = corpus.appearance[starts[image] + region]
    arrays = labels.astype(np.int64), geometry(labels, boxes, present), appearance, present
    return Scenes(*map(torch.from_numpy, arrays))


def make_batch(
    corpus: Corpus,
    images: Array,
    categories: int,
    sampled: int,
    random: np.random.Generator | None,
    disturb: bool = True,
) -> Batch:
    """Without `random`, nothing is disturbed and every category gets a pass."""
    rows, real = corpus.spans("questions", images)
    questions, image = rows[real], np.nonzero(real)[0]
    if random is not None:
        times = (corpus.question_rates[questions] + random.random(len(questions))).astype(int)
        times[0] = max(times[0], 1)  # never an empty batch
        questions, image = np.repeat(questions, times), np.repeat(image, times)
    category, focus, *facts = (corpus.tables[name][questions] for name in QUESTION_COLUMNS)
    asked = np.zeros((len(images), categories), bool)
    asked[image, category] = True

    others = np.maximum((~asked).sum(axis=1, keepdims=True), 1)
    chance = np.where(asked | (random is None), 1, np.minimum(sampled / others, 1))
    passes = chance > (0 if random is None else random.random(chance.shape))
    number = np.cumsum(passes).reshape(passes.shape) - 1

    rows, real = corpus.spans("words", questions)
    integers = (
        *np.nonzero(passes),
        number[image, category],
        corpus.tables["words"].take(rows) * real,
        focus,
        *facts,
    )
    pass_image, pass_category, *per_question = (torch.tensor(each, dtype=torch.int64) for each in integers)
    target, weight = (torch.tensor(each, dtype=torch.float32) for each in (asked[passes], 1 / chance[passes]))
    scenes = make_scenes(corpus, images, random if disturb else None, (image, focus))
    return Batch(scenes, pass_image, pass_category, target, weight, *per_question)
