"""The teacher's key to a worksheet, with the same numbers and letters."""

from functools import partial
from pathlib import Path

from cgvqg.exports.choices import choices
from cgvqg.exports.photos import for_screen, with_copies
from cgvqg.exports.spool import Item, Part
from cgvqg.exports.text import as_html
from cgvqg.exports.writers.worksheet import section, write_page
from cgvqg.results.rows import Question

THUMBNAIL_SIDE = 320


def write(part: Part, target: Path) -> None:
    sections = (
        section(
            item,
            copy,
            [_entry(part, item, question, answer) for question, answer in item.answered()],
            f" <small>{as_html(item.path.name)}</small>",
        )
        for item, copy in with_copies(part, partial(for_screen, side=THUMBNAIL_SIDE))
    )
    write_page(target, "key", f"{part.title}: answer key", "", sections)


def _entry(part: Part, item: Item, question: Question, answer: str) -> str:
    offered = choices(item, question) if part.style.multiple_choice else None
    return f"{as_html(question.text)} <b>{f'{offered.letter}. ' if offered else ''}{as_html(answer)}</b>"
