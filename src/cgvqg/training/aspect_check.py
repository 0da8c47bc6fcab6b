"""After training, check that the generator words each aspect. A wrong wording would get another's answer."""

import sys
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from cgvqg.questions.config import END, START, Vocabulary
from cgvqg.questions.slots import FORMS
from cgvqg.scene.aspects import bundled_aspects
from cgvqg.training.batches import make_scenes
from cgvqg.training.corpus import Corpus
from cgvqg.training.generator import Generator
from cgvqg.training.guided import GuidedCgvqg
from cgvqg.training.table_lessons import TableLessons
from cgvqg.training.wordings import wordings

TRIALS = 4  # of each form, each with another thing and photo


@torch.no_grad()
def with_learned_aspects(network: GuidedCgvqg, vocabulary: Vocabulary, corpus: Corpus) -> Vocabulary:
    """Without the forms whose likeliest wording is not always one of the table's."""
    if not len(table := TableLessons(vocabulary)):
        return vocabulary
    drawn = table.of_each_form(TRIALS)
    scenes = make_scenes(corpus, np.linspace(0, len(corpus) - 1, TRIALS).astype(int), None)
    rows = torch.arange(len(drawn.forms))
    encoded = network.encode(scenes, rows % TRIALS, drawn.categories)
    focus = encoded.regions[rows, network.focus_scores(encoded).argmax(dim=1)]
    things = network.label_meanings[drawn.subjects], network.label_meanings[drawn.others]
    context = network.photo_context(encoded.pooled, focus) + network.fact_context(
        drawn.aspects, drawn.forms, *things
    )
    written = _greedy(network.generator, network.start(encoded.category).tanh(), context)

    names = list(vocabulary.aspects)
    failed = {
        (names[aspect], form)
        for aspect, form, words in zip(drawn.aspects.tolist(), drawn.forms.tolist(), written, strict=True)
        if tuple(vocabulary.words[x] for x in words)
        not in wordings(bundled_aspects()[names[aspect]], FORMS[form])
    }
    if failed:
        print(
            f"{len(failed)} of the aspects' {len(rows) // TRIALS} forms were not learned, "
            "and will not be asked; more --epochs would teach them",
            file=sys.stderr,
        )
    learned = {
        name: [x for x in forms if (name, x) not in failed] for name, forms in vocabulary.aspects.items()
    }
    return replace(vocabulary, aspects=learned)


def _greedy(generator: Generator, state: Tensor, context: Tensor, max_words: int = 24) -> list[list[int]]:
    gates, cell = generator.context_gates(context), torch.zeros_like(state)
    words = [torch.full((len(state),), START)]
    for _ in range(max_words):
        following, state, cell = generator.step(words[-1], state, cell, gates)
        words.append(following.argmax(dim=-1))
    return [row[: [*row, END].index(END)] for row in torch.stack(words[1:], dim=1).tolist()]
