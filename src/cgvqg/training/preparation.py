"""From a data set to the corpora that training reads, with a report of what was left out."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from cgvqg.datasets.examples import Example
from cgvqg.errors import CgvqgError, PhotoError
from cgvqg.files import printable
from cgvqg.questions.config import Vocabulary
from cgvqg.spelling import counted
from cgvqg.training.corpus import write_corpus
from cgvqg.training.features import FeatureSource, cached_regions
from cgvqg.training.presets import Preset
from cgvqg.training.text import MAX_CATEGORIES, Lesson, TextPreparer, choose_vocabulary
from cgvqg.vision.regions import Regions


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
    lessons = [text.lessons(example) for example in examples]
    if base is not None and not learn_words:
        vocabulary = base
    else:
        labels = source.labels or (each.label for example in examples for each in example.objects or [])
        vocabulary = choose_vocabulary([lesson for each in lessons for lesson in each], labels, base)
    if len(vocabulary.categories) > MAX_CATEGORIES:
        raise CgvqgError(
            f"the data has {len(vocabulary.categories)} categories; the limit is {MAX_CATEGORIES}"
        )

    words, categories = set(vocabulary.words), set(vocabulary.categories)
    known = [[x for x in each if words.issuperset(x.words) and x.category in categories] for each in lessons]
    text.skipped["with a rare word"] = sum(map(len, lessons)) - sum(map(len, known))
    kept = [index for index, each in enumerate(known) if each]
    used: Counter[str] = Counter()

    def images() -> Iterator[tuple[Regions, Sequence[Lesson], set[str]]]:
        found = cached_regions([examples[index] for index in kept], source)
        for index, regions in zip(
            kept, tqdm(found, "features", len(kept), unit="image", disable=None), strict=True
        ):
            if isinstance(regions, PhotoError):
                tqdm.write(f"cgvqg: {printable(str(regions))}", file=sys.stderr)
                text.skipped["about a photo that cannot be read"] += len(known[index])
                continue
            used.update(lesson.category for lesson in known[index])
            yield regions, known[index], text.evidence(examples[index])

    write_corpus(folder, images(), vocabulary)
    new_words = len(words) - len(base.words if base else [])
    questions = counted(used.total(), "question")
    lines = [
        f"{folder.name}: {questions}, {counted(len(words), 'word')} ({new_words:,} new)",
        *(f"  {printable(name)}: {count:,}" for name, count in used.most_common()),
        *(f"  skipped {count:,}: {reason}" for reason, count in text.skipped.most_common() if count),
    ]
    print("\n".join(lines), file=sys.stderr)
    return vocabulary
