"""What makes one question worth asking, and what makes two alike. `weights.json` says how much each counts.

The weights are in units of a question's log probability. `benchmarks/fit_weights.py` fits them.
"""

import json
import zlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from cgvqg.questions.checks.candidates import Candidate
from cgvqg.questions.english.form import Words

Weights = Mapping[str, float]

FILE = Path(__file__).with_name("weights.json")
WEIGHTS: Weights = json.loads(FILE.read_bytes())
ODD = -5.5  # below this log probability, questions soon turn odd
AMPLE = 9  # words; a longer question is only harder to read
# A set that has each of the common openings is nearest to what people ask.
_OPENINGS = {name.removeprefix("opens "): name for name in WEIGHTS if name.startswith("opens ")}
_FOR_VARIETY = {
    *_OPENINGS.values(),
    *("length", "relation", "phrase", "luck", "first relation"),
    *("shared word", "shared pair", "shared triple"),
}
_FOR_OUR_TASTE = {
    "names an object",
    "about no object",
    "yes or no",
    "both yes or no",
    "counts in the picture",
}


def _softened(names: set[str]) -> Weights:
    return {name: weight * (0.2 if name in names else 1) for name, weight in WEIGHTS.items()}


# With a category each, questions differ anyway, so the likeliest wording counts for more.
NATURAL = _softened(_FOR_VARIETY)
# A model that has learned a user's own questions knows better than our weights what to ask.
USERS_OWN = _softened(_FOR_VARIETY | _FOR_OUR_TASTE)


def traits(candidate: Candidate, seed: int) -> dict[str, float]:
    """`seed` differs between photos, so that photos of one kind do not all get the same questions."""
    words = candidate.words
    return {
        "log probability": candidate.log_probability,
        "oddness": max(ODD - candidate.log_probability, 0),
        "interest": candidate.interest,
        "composed": candidate.composed,
        "slightness": candidate.slightness,
        "doubt": candidate.doubt,
        "yes or no": candidate.yes_no,
        "names an object": candidate.names,
        "about no object": not candidate.objects,
        "prominence": candidate.prominence,
        "relation": candidate.kinds > 1,
        "phrase": candidate.phrase_worth,
        "length": min(len(words), AMPLE),
        "excess length": max(len(words) - AMPLE, 0),
        "luck": zlib.crc32(repr((seed, words)).encode()) / 2**32,
        "counts in the picture": words[:2] == ("how", "many") and words[-3:] == ("in", "the", "picture"),
        opening(words): 1,
    }


def likenesses(candidate: Candidate) -> dict[str, object]:
    """Two questions are alike in each respect in which they have the same value, other than None."""
    return {
        "same category": candidate.category,
        "same subject": candidate.objects[:1] or None,
        "same opening": opening(candidate.words),
        "both yes or no": candidate.yes_no or None,
    }


@lru_cache(maxsize=8192)
def opening(words: Words) -> str:
    starts = (" ".join(words[:length]) for length in (4, 3, 2, 1))
    return next((_OPENINGS[start] for start in starts if start in _OPENINGS), "opens otherwise")
