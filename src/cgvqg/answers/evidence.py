"""Weigh a model's reply, and check it against the scene."""

from collections.abc import Sequence

from cgvqg.answers.boxes import settle
from cgvqg.answers.kinds import Kind, kind_of
from cgvqg.answers.replies import Reply, normalize, short_answer
from cgvqg.results.rows import Answer
from cgvqg.scene.calibration import Evidence, chance, log_odds
from cgvqg.scene.things import Scene
from cgvqg.text.nouns import mentions
from cgvqg.text.words import tokenize

VETO = 0.9  # boxes that are this sure of another answer leave the question without one


def weigh(question: str, reply: Reply, scenes: Sequence[Scene]) -> Answer | None:
    if (found := gather(question, reply, scenes)) is None:
        return None
    text, evidence = found
    return Answer(text, chance("repeats" if reply.probability is None else "probability", evidence))


def gather(question: str, reply: Reply, scenes: Sequence[Scene]) -> tuple[str, Evidence] | None:
    """The short answer in the reply, and what speaks for and against it."""
    kind = kind_of(question)
    text = short_answer(reply.text, kind)
    if text is None or _echoes(question, text, kind):
        return None
    evidence = {"bias": 1.0, f"kind {kind}": 1.0, "words": len(text.split()) > 1, "no": text == "no"}
    if reply.probability is None:
        evidence["repeats"] = reply.repeats**2 / 10
    else:
        evidence["log odds"] = log_odds(reply.probability)

    if verdict := settle(question, scenes):
        if verdict.text != text and verdict.confidence >= VETO:
            return None
        evidence["boxes agree"] = 1 if verdict.text == text else -1
    named = [
        scenes[0].namer.vocabulary.by_coco[x.label] for x in mentions(tokenize(question)) if not x.modifier
    ]
    is_unseen = any(not any(scene.named(name) for scene in scenes) for name in named)
    evidence["unseen object"] = is_unseen and text not in ("no", "0")
    return text, evidence


def _echoes(question: str, text: str, kind: Kind) -> bool:
    """Whether the answer only repeats the question, as in "What is on the table?", "table"."""
    asked = normalize(question).split()
    return kind not in ("yes_no", "count") and "or" not in asked and set(text.split()) <= set(asked)
