"""Keep users' text as text in every format, and write long JSON lists piece by piece."""

import html
import json
import re
from collections.abc import Iterable
from pathlib import Path

# XML forbids these, UTF-8 cannot hold a lone surrogate, and Anki parts its fields with U+001F.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Where the list separator is a semicolon, a cell also starts after one, and after a line break.
_CELL_START, _FORMULA = r"(^|[;\t\r\n])", r"(?=[\s\"']{0,99}[=+\-@\uff1d\uff0b\uff0d\uff20])"
FORMULA_START = re.compile(rf"{_CELL_START}{_FORMULA}|^(?=\s)")
DISARMED_FORMULA = re.compile(f"{_CELL_START}'{_FORMULA}")


def writable(text: str) -> str:
    return text if text.isprintable() else UNWRITABLE.sub("\ufffd", text)


def as_html(text: str) -> str:
    """Anki and Moodle also read [sound:...], [latex], \\( and $$ in the HTML that they show."""
    return re.sub(r"[\[\\$]", lambda match: f"&#{ord(match[0])};", html.escape(writable(text)))


def as_cell(text: str) -> str:
    """Text that a spreadsheet would run gets a quote in front."""
    if text.isprintable() and ";" not in text and not FORMULA_START.match(text):  # spares the slow search
        return text
    return FORMULA_START.sub(lambda match: f"{match[0]}'", writable(text))


def from_cell(cell: str) -> str:
    return DISARMED_FORMULA.sub(r"\1", cell).strip()


def as_prompt(text: str) -> str:
    """Trainers take each <image> in a conversation for one more photo."""
    return text.replace("<image>", "(image)")


def write_json_list(target: Path, entries: Iterable[object], before: str = "", after: str = "") -> None:
    """In ASCII, since trainers open these files in whatever encoding their machine has."""
    with target.open("w", encoding="ascii") as file:
        file.write(f"{before}[")
        for index, entry in enumerate(entries):
            file.write(f"{',' if index else ''}\n{json.dumps(entry)}")
        file.write(f"\n]{after}\n")
