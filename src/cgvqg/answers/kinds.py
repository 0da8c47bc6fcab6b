"""The kind of answer that a question calls for."""

import re
from typing import Literal

from cgvqg.text.words import tokenize

Kind = Literal["yes_no", "choice", "count", "color", "name", "place", "open"]

_VERB = r"(is|are|was|were|do|does|did|has|have|can|could|would|will|should)(n't)?\b"
# The first that matches.
_PATTERNS: dict[Kind, str] = {
    "count": r".*\bhow many\b",
    "color": r".*\b(what|which)( is| are)?( the)?( \w+)? colou?rs?\b",
    "choice": rf"{_VERB}.* or (?!not$)",
    "yes_no": rf"{_VERB}(?! you (tell|know|say|guess)( me)? (what|which|where|who|how)\b)",
    "name": r"(what|which) (kind of |type of )?(animal|sport|game|room|fruit|vehicle)s?\b",
    "place": r"where\b",
}


def kind_of(question: str) -> Kind:
    words = " ".join(tokenize(question))
    return next((kind for kind, pattern in _PATTERNS.items() if re.match(pattern, words)), "open")
