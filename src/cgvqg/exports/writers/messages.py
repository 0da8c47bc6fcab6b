"""A Hugging Face image folder whose rows have TRL's `images` and `messages` columns."""

import json
from pathlib import Path

from cgvqg.exports.conversations import conversations
from cgvqg.exports.photos import file_name, save_photos
from cgvqg.exports.spool import Part

FOLDERS = {None: "train", "train": "train", "val": "validation", "test": "test"}


def write(part: Part, target: Path) -> None:
    folder = target / FOLDERS[part.name]
    save_photos(part, folder)
    with (folder / "metadata.jsonl").open("w", encoding="ascii") as file:
        for item in part:
            for conversation in conversations(item, part.style):
                # `datasets` turns `file_names` into the column `images`.
                sample = {"file_names": [file_name(item)], "messages": _messages(conversation)}
                file.write(json.dumps(sample) + "\n")


def _messages(conversation: list[tuple[str, str]]) -> list[dict[str, object]]:
    messages: list[dict[str, object]] = []
    for prompt, reply in conversation:
        photo = [] if messages else [{"type": "image", "text": None}]
        messages.append({"role": "user", "content": [*photo, {"type": "text", "text": prompt}]})
        messages.append({"role": "assistant", "content": [{"type": "text", "text": reply}]})
    return messages
