"""What follows from a person's change to a question or its answer."""

from dataclasses import replace

import cgvqg
from cgvqg.results.rows import FORMAT, Answer, Meta, Question, Result

CERTAIN = 1.0  # the confidence of an answer that a person gave or confirmed


def edited(original: Question | None, text: str, answer: str, *, confirmed: bool = False) -> Question:
    """`original` is None for a new question, and `answer` is empty for none."""
    text, answer = text.strip(), answer.strip()
    before = original.answer if original else None
    reworded = original is None or text.split() != original.text.split()
    # A spreadsheet saves "true" as "TRUE".
    kept = before if before and not reworded and before.text.casefold() == answer.casefold() else None
    if kept is None:
        reply = Answer(answer, CERTAIN) if answer else None
    else:
        reply = Answer(kept.text if answer.isupper() else answer, CERTAIN if confirmed else kept.confidence)
    if original and not reworded:
        return replace(original, answer=reply, steps=original.steps if kept else [])
    # Other words may ask something else, so the aspect, the options and the steps go.
    category = cgvqg.categorize(text, answer or None) or (original.category if original else "other")
    if original is None:
        return Question(text, category, CERTAIN, [], reply)
    return Question(text, category, CERTAIN, original.objects, reply, level=original.level)


def bare_row(image: str | None, width: int = 0, height: int = 0) -> Result:
    """For a photo with no record. An export reads a size of zero from the photo itself."""
    return Result(image, width, height, Meta(FORMAT, "edited", {}), {}, [], [])
