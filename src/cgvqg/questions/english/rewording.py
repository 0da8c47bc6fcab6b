"""Other ways to put one question, so that a set need not repeat itself."""

import re

from cgvqg.questions.english.form import Form, Words


def spelled_out(wordings: str) -> list[str]:
    """Each wording that "(a|b)" stands for. Choices may hold choices."""
    # For each bracket that is open: the options that are done, and the starts of the one in hand.
    stack: list[tuple[list[str], list[str]]] = [([], [""])]
    for piece in re.split(r"([(|)])", wordings):
        if piece == "(":
            stack.append(([], [""]))
        elif piece == "|":
            stack[-1] = stack[-1][0] + stack[-1][1], [""]
        else:
            endings = [each for options in stack.pop() for each in options] if piece == ")" else [piece]
            stack[-1] = stack[-1][0], [start + ending for start in stack[-1][1] for ending in endings]
    return stack[0][1]


def with_other_openings(form: Form) -> list[Words]:
    """The question, and for "Is there ..." the same with "Do you see" and the like."""
    if form.words[:2] not in (("is", "there"), ("are", "there")) or form.given:
        return [form.words]
    thing = form.words[2:]
    found = [form.words, ("do", "you", "see", *thing), ("can", "you", "see", *thing)]
    if thing[-1] in ("picture", "photo") and not form.asked:
        found.append(("does", *thing[-2:], "show", *thing[:-3]))
    return found


def with_this(words: Words, noun: int) -> Words | None:
    """With "this" for the "the" before the noun, if it has one and no other "this"."""
    return (
        (*words[: noun - 1], "this", *words[noun:])
        if words[noun - 1] == "the" and "this" not in words
        else None
    )
