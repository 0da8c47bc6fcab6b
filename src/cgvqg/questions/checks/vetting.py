"""A model folder's list of the wordings that make good questions. The bundled one describes its format."""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from cgvqg.errors import CgvqgError
from cgvqg.questions.checks.needs import NEEDS, Terms
from cgvqg.questions.english.form import Form
from cgvqg.questions.english.lexicon import at
from cgvqg.questions.english.nouns import OBJECT_WORDS, labels_of
from cgvqg.questions.english.words import word_set

FILE = "vetted.toml"
_CHOICE = re.compile(r"\(([^()]*)\)")
_IN_THE_PICTURE = re.compile(r" in (?:the|this) (?:picture|photo)$")
_IMPLIED_WORDS = word_set("<end> this these in the picture photo type") | OBJECT_WORDS - {"stuffed"}


class Vetting:
    def __init__(self, path: Path) -> None:
        self._terms: dict[str, list[tuple[frozenset[str], Terms]]] = {}
        try:
            for title, lines in tomllib.loads(path.read_text("utf-8")).items():
                labels = labels_of(title)
                for wordings, text in lines.items():
                    terms = Terms.parse(text)
                    if unknown := {need for need in terms.needs if need[0] not in "+-"} - NEEDS:
                        raise ValueError(f"unknown need {min(unknown)!r}")
                    for wording in _spelled_out(wordings):
                        self._terms.setdefault(wording, []).append((labels, terms))
        except (OSError, ValueError, AttributeError) as error:
            raise CgvqgError(f"{path}: not a list of vetted wordings: {error}") from None
        self.words = _IMPLIED_WORDS.union(*map(str.split, self._terms))
        self.terms = lru_cache(maxsize=8192)(self._find)

    def _find(self, form: Form) -> Terms | None:
        """None if the wording is not on the list."""
        wording, label = _outline(form)
        # A label's own line comes before one for any label.
        lines = reversed(self._terms.get(wording, []))
        return next((terms for labels, terms in lines if label in labels or "any" in labels), None)


def _spelled_out(wordings: str) -> Iterator[str]:
    if choice := _CHOICE.search(wordings):
        for option in choice[1].split("|"):
            yield from _spelled_out(wordings[: choice.start()] + option + wordings[choice.end() :])
    else:
        yield wordings


def _outline(form: Form) -> tuple[str, str]:
    """The question as the list words it, and its subject's label."""
    words, label = ["kind" if word == "type" else word for word in form.words], "none"
    if subject := next((mention for mention in form.given if not mention.modifier), None):
        start = subject.start - (at(words, subject.start - 1) in ("the", "this", "these"))
        is_plural = form.has_plural_verb if subject.plural is None else subject.plural
        words[start : subject.end], label = ["Xs" if is_plural else "X"], subject.label
    elif form.given or (form.asked and words[1] == "this" and not form.asked[0].modifier):
        label = (form.given or form.asked)[0].label  # "Is this a passenger train?"
    return _IN_THE_PICTURE.sub(" here", " ".join(words)), label
