"""Arrange a photo's questions as conversations in which no turn gives away a later one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from cgvqg.exports.choices import NUMBER_WORDS, choices
from cgvqg.exports.formats import Style
from cgvqg.exports.spool import Item
from cgvqg.exports.text import as_prompt
from cgvqg.results.rows import Question
from cgvqg.stats.guesser import plain

# LLaVA-1.5's words, which benchmarks use too.
BRIEFLY = "Answer the question using a single word or phrase."
BY_LETTER = "Answer with the option's letter from the given choices directly."
MAX_TURNS = 50  # which also bounds the work, since every two turns are compared

_FILLERS = frozenset(
    "a an any the photo there here is are was be do does can could you see show shows shown visible appear "  # noqa: SIM905
    "contain include it they in on of to with and or how many number what which yes no".split()
)
_IRREGULAR = {"people": "person", "children": "child", "men": "man", "women": "woman", "mice": "mouse"}
_IRREGULAR |= {"geese": "goose", "feet": "foot", "teeth": "tooth"}


@dataclass(frozen=True, slots=True)
class Turn:
    question: Question
    answer: str
    says: frozenset[str]  # the words of both
    asks: frozenset[str]
    reveals: frozenset[str]  # the words of an open answer, and none for a yes, a no or a count

    def gives_away(self, later: "Turn") -> bool:
        one, other = self.question, later.question
        if one.objects and (sorted(one.objects), _topic(one)) == (sorted(other.objects), _topic(other)):
            return True  # "What color is the cat?" and "Is the cat black?"
        if later.reveals:
            return not later.reveals.isdisjoint(
                self.says
            )  # "What color is the cat?", then "What animal is this?"
        return (
            bool(later.asks) and later.asks <= self.says
        )  # the same, then "Is there a cat?" or "How many cats?"


def conversations(item: Item, style: Style) -> Iterator[list[tuple[str, str]]]:
    """Prompts and replies. Questions that give each other away go into separate conversations."""
    turns = [_turn(question, answer) for question, answer in item.answered()]
    for start in range(0, len(turns), MAX_TURNS):
        groups: list[list[Turn]] = []
        for turn in turns[start : start + MAX_TURNS]:
            if not any(_insert(turn, group) for group in groups):
                groups.append([turn])
        for group in groups:
            yield [_exchange(item, turn, style) for turn in group]


def _insert(turn: Turn, group: list[Turn]) -> bool:
    """As late as it can go: before all that give it away, and after all that it gives away."""
    place = next((index for index, other in enumerate(group) if other.gives_away(turn)), len(group))
    fits = not any(turn.gives_away(other) for other in group[place:])
    if fits:
        group.insert(place, turn)
    return fits


def _exchange(item: Item, turn: Turn, style: Style) -> tuple[str, str]:
    lines, reply = [turn.question.text], turn.answer
    if style.multiple_choice and (offered := choices(item, turn.question)):
        lines += [*(f"{letter}. {option}" for letter, option in offered.lettered()), BY_LETTER]
        reply = offered.letter
    elif style.brief or style.multiple_choice:
        lines.append(BRIEFLY)
    return as_prompt("\n".join(lines)), as_prompt(reply)


def _turn(question: Question, answer: str) -> Turn:
    asks, words, opening = _stems(question.text), _stems(answer), plain(answer).partition(" ")[0]
    closed = opening in ("yes", "no") or plain(answer).isdecimal() or plain(answer) in NUMBER_WORDS
    # In "Is it on or under the table?", a filler is the whole answer.
    reveals = frozenset() if closed else words or frozenset([plain(answer)])
    return Turn(question, answer, asks | words | reveals, asks, reveals)


def _topic(question: Question) -> str:
    return question.aspect or question.category


@lru_cache(2**14)
def _stems(text: str) -> frozenset[str]:
    """The telling words, cut so that a plural and its singular are equal."""
    stems = set()
    for word in plain(text).split():
        if word not in _FILLERS and word != "s":  # of "cat's"
            stem = _IRREGULAR.get(word, word).rstrip("es") or word
            stems.add(stem[:-1] + {"y": "i", "v": "f"}.get(stem[-1], stem[-1]))
    return frozenset(stems)
