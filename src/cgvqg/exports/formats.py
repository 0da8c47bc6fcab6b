"""The table of formats. Each has a module with `write(part, target)`."""

from dataclasses import dataclass, fields
from typing import Literal

from cgvqg.errors import UsageError


@dataclass(frozen=True, slots=True)
class Style:
    """How the questions are put. Each format takes some of these."""

    title: str | None = None
    brief: bool = False
    multiple_choice: bool = False


@dataclass(frozen=True, slots=True)
class Format:
    title: str
    purpose: str
    module: str
    suffix: str | None  # None for a folder
    photos: Literal["embedded", "linked", "named"]  # "named" needs no photo at hand
    needs_answers: bool
    splits: bool
    styles: tuple[str, ...] = ()  # the fields of Style that it takes
    key: str | None = None  # the format of the answer key that is written beside it


_CHAT, _QUIZ = ("brief", "multiple_choice"), ("title", "multiple_choice")
FORMATS = {
    "llava": Format("LLaVA", "Conversations for fine-tuning", "llava", ".json", "linked", True, True, _CHAT),
    "messages": Format(
        "Hugging Face", "Chat messages for TRL", "messages", None, "embedded", True, True, _CHAT
    ),
    "vqa": Format("VQA v2", "Question and annotation files", "vqa", None, "embedded", True, True),
    "label-studio": Format("Label Studio", "Tasks to review", "label_studio", None, "embedded", False, True),
    "anki": Format("Anki", "A deck of flash cards", "anki", ".apkg", "embedded", True, False, ("title",)),
    "moodle": Format("Moodle", "A quiz that marks itself", "moodle", ".xml", "embedded", True, False, _QUIZ),
    "csv": Format("Spreadsheet", "One line a question", "spreadsheet", ".csv", "named", False, True),
    "html": Format(
        "Worksheet",
        "The pupils' pages to print",
        "worksheet",
        ".html",
        "embedded",
        False,
        False,
        _QUIZ,
        "html-key",
    ),
    "html-key": Format(
        "Answer key", "For the worksheet", "answer_key", ".html", "embedded", True, False, _QUIZ
    ),
}
# FORMATS are those of other tools. Our own is for shaping a set, and the page writes it by itself.
_ALL = FORMATS | {"jsonl": Format("JSON Lines", "Our own rows", "rows", ".jsonl", "named", False, True)}


def find_format(name: str, style: Style) -> Format:
    if name not in _ALL:
        raise UsageError(f"there is no format {name!r}; choose from {', '.join(_ALL)}")
    for option in (field.name for field in fields(style)):
        if getattr(style, option) and option not in _ALL[name].styles:
            takers = ", ".join(each for each, kind in _ALL.items() if option in kind.styles)
            raise UsageError(f"--{option.replace('_', '-')} is for {takers}, and not for {name}")
    return _ALL[name]
