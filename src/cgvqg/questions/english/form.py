"""What a question's words say, whatever the photo."""

from dataclasses import dataclass
from functools import lru_cache

from cgvqg.questions.english.cleaning import is_acceptable
from cgvqg.questions.english.lexicon import AUXILIARIES, PLACING, at, is_gerund
from cgvqg.questions.english.nouns import GROUPS, Mention, mentions
from cgvqg.questions.english.premises import NEUTRAL, is_yes_no, presupposed_positions
from cgvqg.questions.labelling.categorize import categorize

Words = tuple[str, ...]
_REPEATABLE = ("the", "of", "on", "in", "a", "and")
_BEFORE_A_DETERMINER = AUXILIARIES | PLACING


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    words: Words
    category: str | None
    yes_no: bool
    given: tuple[Mention, ...]  # objects that it takes for granted
    asked: tuple[Mention, ...]  # objects whose presence it asks about
    groups: tuple[int, ...]  # where it takes a general noun for granted: "the animal"
    premises: Words  # the other words that it takes for granted
    open_words: Words  # the words that a yes/no question asks about
    has_plural_verb: bool
    topic: str  # the label or word that it is really about: the shirt, in "What color is the person's shirt?"

    @property
    def asks_whether(self) -> bool:
        return self.yes_no and (self.words[1] == "there" or self.words[1:3] == ("you", "see"))

    def counts(self, mention: Mention) -> bool:
        return self.words[: mention.start] == ("how", "many")


@lru_cache(maxsize=8192)
def form_of(words: Words) -> Form | None:
    """None if no photo could make the question a good one."""
    named = mentions(words)
    if not _is_well_formed(words, named):
        return None
    positions = set(presupposed_positions(words))
    given = tuple(mention for mention in named if mention.start in positions)
    rest = sorted(positions - {index for mention in given for index in range(mention.start, mention.end)})
    premises = tuple(words[index] for index in rest if words[index] not in GROUPS)
    nouns = [(mention.start, mention.label) for mention in given if not mention.modifier]
    nouns += [(index, words[index]) for index in rest if not is_gerund(words[index])]
    if (premises and not nouns) or any(_is_awkward(words, mention) for mention in given):
        return None  # "What is flying?"
    owned = [noun for noun in nouns if at(words, noun[0] - 1) == "'s"]
    return Form(
        words=words,
        category=categorize(" ".join(words)),
        yes_no=is_yes_no(words),
        given=given,
        asked=tuple(mention for mention in named if mention not in given),
        groups=tuple(index for index in rest if words[index] in GROUPS),
        premises=premises,
        open_words=tuple(w for index, w in enumerate(words) if w not in NEUTRAL and index not in positions),
        has_plural_verb="are" in words or "do" in words,
        topic=min(owned or nouns, default=(0, ""))[1],
    )


def _is_well_formed(words: Words, named: list[Mention]) -> bool:
    once = [word for word in words if word not in _REPEATABLE]
    if len(words) < 3 or len(set(once)) < len(once) or len({each.label for each in named}) < len(named):
        return False
    faults = (
        words[:2] == ("what", "are") and words[2] in PLACING,  # "What are on the plate?"
        (words[0], words[-1]) == ("where", "at"),
        words[-2:] == ("been", "used"),
        words[2:4] == ("the", "color") and at(words, 4) != "of",
        "you" in words and words[1:3] != ("you", "see"),
        "'s" in words and at(words, words.index("'s") + 1) in NEUTRAL,  # "the person's picture"
    )
    return not any(faults) and is_acceptable(words)


def _is_awkward(words: Words, mention: Mention) -> bool:
    """As in "Where are umbrellas?", "What is in a bowl?" and "the people's umbrellas"."""
    is_bare = at(words, mention.start - 1) in _BEFORE_A_DETERMINER
    is_any = words[:3] in (("what", "is", "in"), ("what", "is", "on")) and words[3] in ("a", "an")
    return is_bare or is_any or (bool(mention.plural) and at(words, mention.end) == "'s")
