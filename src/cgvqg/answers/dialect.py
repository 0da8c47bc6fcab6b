"""The fields of a request that one server takes. They differ between servers, and a refusal shows how."""

import re
from collections.abc import Callable
from typing import TypeVar

from cgvqg.answers.endpoint import RefusedError

Fields = dict[str, object]
T = TypeVar("T")

# Fields that some server refuses, those that matter least first, with what to send in their place.
_INSTEAD: dict[str, Callable[[object], Fields]] = {
    "generation_config": lambda _: {},
    "chat_template_kwargs": lambda _: {},
    "seed": lambda _: {},
    "reasoning_effort": lambda effort: {"reasoning_effort": "low"} if effort == "none" else {},
    "logprobs": lambda _: {},
    "temperature": lambda _: {},
    "max_tokens": lambda tokens: {"max_completion_tokens": tokens},
}
_BASIC = ("temperature", "max_tokens")  # given up only if the server names them


class Dialect:
    def __init__(self) -> None:
        self._refused: tuple[tuple[str, object], ...] = ()  # fields and their values, in the order refused

    def send(self, request: Callable[[Fields], T], wanted: Fields) -> T:
        """Give up what the server refuses, field by field. Raises RefusedError if that does not help."""
        refused: list[tuple[str, object]] = []
        fields = _without(wanted, self._refused)
        while True:
            try:
                reply = request(fields)
            except RefusedError as error:
                if not (names := _blamed(error, fields)):
                    raise
                refused += (now := tuple((name, fields[name]) for name in names))
                fields = _without(fields, now)
            else:
                # Only now is it clear that the fields were at fault, and not the photo.
                self._refused += tuple(each for each in refused if each not in self._refused)
                return reply


def _blamed(error: RefusedError, fields: Fields) -> list[str]:
    """The field that the refusal names. If it names none, all that a plain request does without."""
    sent = [name for name in _INSTEAD if name in fields]
    named = [name for name in sent if re.search(rf"\b{name}\b", error.words, re.IGNORECASE)]
    return named[:1] or [name for name in sent if name not in _BASIC]


def _without(fields: Fields, refused: tuple[tuple[str, object], ...]) -> Fields:
    fields = dict(fields)
    for name, value in refused:
        # A server may refuse one effort and take another. Other fields are refused whatever their value.
        if name in fields and (name != "reasoning_effort" or fields[name] == value):
            fields |= _INSTEAD[name](fields.pop(name))
    return fields
