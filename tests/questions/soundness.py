"""What holds for every row, whatever the model's wordings."""

import re
import subprocess
import sys
from itertools import pairwise, permutations

from cgvqg.results.rows import LEVELS
from cgvqg.text.words import tokenize

GUESSES = {"man", "men", "woman", "women", "boy", "girl", "he", "she", "his", "her", "baby"}


def run(*arguments):
    return subprocess.run([sys.executable, "-m", "cgvqg", *arguments], capture_output=True, text=True)


def assert_acceptable(row):
    assert len({question.text for question in row.questions}) == len(row.questions)
    assert bool(row.questions) != bool(row.reason)
    for question in row.questions:
        _assert_whole(question.text)
        assert question.score == row.categories[question.category]
        assert len(set(question.objects)) == len(question.objects), question
        assert all(0 <= index < len(row.objects) for index in question.objects), question
        assert question.level in LEVELS and question.aspect, question
        assert len(question.steps) >= 2 if question.level == "hard" else not question.steps, question
        if answer := question.answer:
            assert answer.text == answer.text.lower().strip() and 0.5 < answer.confidence <= 1, question
        else:
            assert not question.options and not question.steps, question
        if options := question.options:
            assert answer.text in options and 2 <= len(set(options)) == len(options), question
    for question, other in permutations(row.questions, 2):
        # One that offers its answer as a choice, or has yes, no or a number, is not answered by those words.
        if question.answer and not _holds(question.text, told := question.answer.text) and told != "no":
            assert not _holds(other.text, told), (question, other)


def _assert_whole(text):
    words = tokenize(text)
    assert re.fullmatch(r"[A-Z][^<>{}?]*\w\?", text) and "  " not in text and len(words) >= 3, text
    assert words[-1] not in ("the", "a", "an", "and", "or", "'s"), text
    assert all(first != second for first, second in pairwise(words)), text
    assert GUESSES.isdisjoint(words), text


def _holds(text, words):
    return f" {' '.join(tokenize(words))} " in f" {' '.join(tokenize(text))} "
