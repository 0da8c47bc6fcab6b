"""From a data set to the corpora that training reads, with a report of what was left out."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np
from tqdm import tqdm

from cgvqg.datasets.examples import Example
from cgvqg.errors import CgvqgError, PhotoError
from cgvqg.files import printable
from cgvqg.questions.config import OWN, Vocabulary
from cgvqg.spelling import counted
from cgvqg.training.corpus import focus_of, write_corpus
from cgvqg.training.features import FeatureSource, cached_regions
from cgvqg.training.presets import Preset
from cgvqg.training.text import MAX_CATEGORIES, Lesson, TextPreparer, choose_vocabulary, silences, slotted
from cgvqg.vision.regions import Regions

MAX_NAMED = 2


def prepare(
    folder: Path,
    examples: Sequence[Example],
    preset: Preset,
    source: FeatureSource,
    base: Vocabulary | None,
    learn_words: bool = True,
) -> Vocabulary:
    """Write the corpus into `folder`. Its vocabulary extends `base`, or is `base` without `learn_words`."""
    text = TextPreparer(preset.keep_other, base.categories if base else ())
    if preset.photos_only:
        text.skipped[source.uncovered] = sum(len(x.questions) for x in examples if not source.covers(x))
        examples = list(filter(source.covers, examples))
    pairs = [(example, own) for example in examples if (own := text.lessons(example))]
    examples, lessons = [example for example, _ in pairs], [own for _, own in pairs]
    if guided := preset.architecture.guided:
        # Which words become slots depends on what each photo holds, unless only the table's wordings count.
        seen = repeat(None) if preset.only_aspects else _regions(examples, source)
        lessons = [
            [
                slotted(x, regions.labels if isinstance(regions, Regions) else (), preset.only_aspects)
                for x in each
            ]
            for each, regions in zip(lessons, seen, strict=False)
        ]
    if base is not None and not learn_words:
        vocabulary = base
    else:
        labels = source.labels or (each.label for example in examples for each in example.objects or [])
        vocabulary = choose_vocabulary([lesson for each in lessons for lesson in each], labels, base, guided)
    if len(vocabulary.categories) > MAX_CATEGORIES:
        raise CgvqgError(
            f"the data has {len(vocabulary.categories)} categories; the limit is {MAX_CATEGORIES}"
        )

    words, categories = set(vocabulary.words), set(vocabulary.categories)
    known = [[x for x in each if words.issuperset(x.words) and x.category in categories] for each in lessons]
    text.skipped["with a rare word"] = sum(map(len, lessons)) - sum(map(len, known))
    kept = [index for index, each in enumerate(known) if each]
    used: Counter[str] = Counter()

    def images() -> Iterator[tuple[Regions, Sequence[Lesson]]]:
        for index, regions in zip(kept, _regions([examples[index] for index in kept], source), strict=True):
            if isinstance(regions, PhotoError):
                tqdm.write(f"cgvqg: {printable(str(regions))}", file=sys.stderr)
                text.skipped["about a photo that cannot be read"] += len(known[index])
                continue
            used.update(lesson.category for lesson in known[index])
            unasked = silences(known[index], regions.labels, vocabulary)
            yield _with_named(regions, known[index]), [*known[index], *unasked]

    write_corpus(folder, images(), vocabulary)
    new_words = len(words) - len(base.words if base else [])
    questions = counted(used.total(), "question")
    in_aspects = sum(lesson.aspect != OWN for each in known for lesson in each)
    lines = [
        f"{folder.name}: {questions}, {counted(len(words), 'word')} ({new_words:,} new)",
        *(f"  {printable(name)}: {count:,}" for name, count in used.most_common()),
        *([f"  of these, {in_aspects:,} fit an aspect"] if guided else []),
        *(f"  skipped {count:,}: {reason}" for reason, count in text.skipped.most_common() if count),
    ]
    print("\n".join(lines), file=sys.stderr)
    return vocabulary


def _regions(examples: Sequence[Example], source: FeatureSource) -> Iterable[Regions | PhotoError]:
    return tqdm(cached_regions(examples, source), "features", len(examples), unit="image", disable=None)


def _with_named(regions: Regions, lessons: Sequence[Lesson]) -> Regions:
    """Where there is no photo to look at, what its questions name is taken to be in it, as its subject.

    That is how the network meets more things than the boxes have labels for.
    """
    if regions.appearance is not None:
        return regions
    firsts = (lesson for lesson in lessons if lesson.named and lesson.category != "object_presence")
    named = list(dict.fromkeys(x.named[0] for x in firsts if not focus_of(x, regions.labels)))[:MAX_NAMED]
    return Regions(
        [*regions.labels, *named], np.vstack([regions.boxes, *[regions.boxes[0]] * len(named)]), None
    )
