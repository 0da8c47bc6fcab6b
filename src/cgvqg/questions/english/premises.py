"""Which words of a question take something for granted."""

from collections.abc import Sequence

from cgvqg.questions.english.lexicon import (
    ARTICLES,
    AUXILIARIES,
    BE,
    DEMONSTRATIVES,
    FUNCTION_WORDS,
    at,
    phrase_end,
)
from cgvqg.questions.english.words import word_set

DEFINITE = word_set("the this that these those their its")
# Words that hold for any photo.
NEUTRAL = FUNCTION_WORDS | word_set(
    """<end> many much see seen shown visible pictured depicted picture photo image photograph scene taken
    color colors kind type sort shape made material doing used use purpose look appear seem located top front
    background foreground main"""
)


def is_yes_no(words: Sequence[str]) -> bool:
    return at(words, 0) in AUXILIARIES


def takes_yes_or_no(words: Sequence[str]) -> bool:
    """Unlike "Is it day or night?", which only opens as such a question does."""
    return is_yes_no(words) and "or" not in words


def presupposed_positions(words: Sequence[str]) -> list[int]:
    """In "Is the rider wearing a helmet?" only the rider is a given. In a wh-question, every word is."""
    if not is_yes_no(words):
        return [index for index, word in enumerate(words) if word not in NEUTRAL]
    given: set[int] = set()
    for start, word in enumerate(words[1:], 1):
        end = phrase_end(words, start)
        if start == 1 and word in DEMONSTRATIVES and (len(words) == 3 or at(words, 2) in ARTICLES):
            continue  # "Is this snow?", "Is this a skate park?"
        # A bare subject is a given too: "Are people swimming?"
        if word in DEFINITE or (start == 1 and word not in FUNCTION_WORDS):
            # A subject that runs to the end has swallowed what is asked of it: "Is the window open?"
            swallowed = start == 1 and end == len(words) and (words[0] in BE or end > 3)
            given.update(range(start, end - swallowed))
    return sorted(index for index in given if words[index] not in NEUTRAL)


def presupposed_words(words: Sequence[str]) -> list[str]:
    return [words[index] for index in presupposed_positions(words)]
