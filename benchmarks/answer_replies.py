"""Record SmolVLM's raw replies to a data set's questions, for answer_calibration.py.

Usage: python benchmarks/answer_replies.py DATA OUT.jsonl    (the same command resumes)
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from cgvqg.answers.weights import load_smolvlm
from cgvqg.datasets import read_dataset
from cgvqg.images import read_photo


def main(data: Path, out: Path) -> None:
    done = {json.loads(line)["key"] for line in out.read_text().splitlines()} if out.exists() else set()
    examples = [example for example in read_dataset(data) if example.photo and example.key not in done]
    model = load_smolvlm()
    with out.open("a") as file:
        for example in tqdm(examples, unit="photo", disable=None):
            photo = read_photo(example.photo)
            asked = [question for question in example.questions if question.answer]
            replies = model.read(photo.pixels, [question.text for question in asked])
            row = {
                "key": example.key,
                "photo": str(example.photo.absolute()),
                "questions": [
                    {"question": question.text, "answer": question.answer, "reply": asdict(reply)}
                    for question, reply in zip(asked, replies, strict=True)
                ],
            }
            print(json.dumps(row), file=file, flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
