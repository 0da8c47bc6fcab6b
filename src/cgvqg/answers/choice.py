"""Choose a photo's questions once their answers are known. Nothing here depends on any other photo."""

import random
from collections.abc import Sequence

from cgvqg.questions.checks.giveaways import concepts
from cgvqg.questions.english.words import tokenize
from cgvqg.results.rows import Question, Result

_BALANCED, _LEANING, _UNANSWERED, _LOPSIDED = range(4)


def dice(row: Result) -> random.Random:
    """Chance that differs between photos, and is the same on every run and under any file name."""
    return random.Random(repr((row.width, row.height, [(thing.label, thing.box) for thing in row.objects])))


def choose(candidates: Sequence[Question], wanted: int, *, yes_first: bool, fill: bool) -> list[Question]:
    """Keep up to `wanted` of the candidates, which come best first, in their order.

    Yes and no take turns. Sure noes are the easier to come by, so only a yes may go out of turn.
    With `fill`, unanswered questions, then those that tip the balance, fill up.
    """
    chosen: list[int] = []
    rest = list(range(len(candidates)))
    # Each candidate against those chosen: whether it spoils one, and how often it repeats their kind.
    spoils, repeats = [False] * len(rest), [0] * len(rest)
    lean = 0

    def tier(question: Question) -> int:
        if question.answer is None:
            return _UNANSWERED
        after = lean + _lean(question)
        if after in (lean, 0, 1 if yes_first else -1) or abs(after) < abs(lean):
            return _BALANCED
        return _LEANING if after == 1 else _LOPSIDED

    while rest and len(chosen) < wanted:
        best = min(rest, key=lambda index: (tier(candidates[index]), spoils[index], repeats[index]))
        question = candidates[best]
        if not fill and tier(question) > _LEANING:
            break
        chosen.append(best)
        rest.remove(best)
        lean += _lean(question)
        for index in rest:
            other = candidates[index]
            spoils[index] |= _gives_away(question, other) or _gives_away(other, question)
            repeats[index] += (other.category == question.category) + abs(_lean(other) * _lean(question))
    return [candidates[index] for index in sorted(chosen)]


def _lean(question: Question) -> int:
    return {"yes": 1, "no": -1}.get(question.answer.text, 0) if question.answer else 0


def _gives_away(teller: Question, question: Question) -> bool:
    if question.answer is None:
        return False
    text = question.answer.text
    if text == "yes":
        return question.category == "object_presence" and bool(set(question.objects) & set(teller.objects))
    if text in ("left", "right"):
        return False
    told = f"{teller.text} {teller.answer.text if teller.answer else ''}"
    return bool(concepts(tuple(tokenize(text))) & concepts(tuple(tokenize(told))))
