"""LLaVA's conversation JSON. It points to the photos where they are."""

from collections.abc import Iterator
from pathlib import Path

from cgvqg.exports.conversations import conversations
from cgvqg.exports.spool import Part
from cgvqg.exports.text import write_json_list


def write(part: Part, target: Path) -> None:
    write_json_list(target, _samples(part))


def _samples(part: Part) -> Iterator[dict[str, object]]:
    for item in part:
        for number, conversation in enumerate(conversations(item, part.style), 1):
            turns: list[dict[str, str]] = []
            for prompt, reply in conversation:
                turns.append({"from": "human", "value": ("" if turns else "<image>\n") + prompt})
                turns.append({"from": "gpt", "value": reply})
            name = f"{item.number:012d}" + (f"-{number}" if number > 1 else "")
            yield {"id": name, "image": item.row.image, "conversations": turns}
