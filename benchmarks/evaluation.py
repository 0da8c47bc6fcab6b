"""Time and peak memory of `cgvqg eval`: a file of predictions at two sizes, and the bundled model.

    python benchmarks/evaluation.py DATA [--images 10000] [--photos 40]

DATA is a folder of splits. The predictions are five of `train`'s questions an image, drawn at random, so they
repeat less than a model's. The model is run on `val`. Start-up and reading are counted.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict
from multiprocessing import get_context
from pathlib import Path


def write_inputs(data: Path, folder: Path, sizes: list[int]) -> None:
    from cgvqg.datasets import read_dataset

    examples = read_dataset(data, split="train", need_photos=False).examples
    if len(examples) < max(sizes):
        sys.exit(f"{data} has only {len(examples):,} images to train on; lower --images")
    for size in sizes:
        texts, chance = [q.text for example in examples[:size] for q in example.questions], random.Random(0)
        with (
            (folder / f"{size}.jsonl").open("w") as human,
            (folder / f"asked{size}.jsonl").open("w") as asked,
        ):
            for number, example in enumerate(examples[:size]):
                name = f"case{number}/image.jpg"  # only the folders tell the photos apart
                objects = [asdict(found) for found in example.objects or []]
                questions = [{"question": q.text, "answer": q.answer} for q in example.questions]
                print(json.dumps({"image": name, "objects": objects, "questions": questions}), file=human)
                print(json.dumps({"image": name, "questions": chance.choices(texts, k=5)}), file=asked)


def measure(name: str, size: int, *arguments: object) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-m", "cgvqg", "eval", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(process.communicate()[1].decode())
    print(
        f"| {name} | {size:,} | {time.perf_counter() - start:.1f} | {usage.ru_maxrss / 1024:.0f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--images", type=int, default=10_000)
    parser.add_argument("--photos", type=int, default=40)
    arguments = parser.parse_args()
    sizes = [arguments.images // 10, arguments.images]
    with tempfile.TemporaryDirectory() as folder:
        # In another process, since a child's peak memory starts from its parent's.
        writer = get_context("spawn").Process(target=write_inputs, args=(arguments.data, Path(folder), sizes))
        writer.start()
        writer.join()
        if writer.exitcode:
            sys.exit(1)
        print("| scored | images | seconds | peak MB |\n|---|---|---|---|")
        for size in sizes:
            measure(
                "predictions", size, f"{folder}/{size}.jsonl", "--predictions", f"{folder}/asked{size}.jsonl"
            )
    measure(
        "the bundled model", arguments.photos, arguments.data, "--split", "val", "--limit", arguments.photos
    )


if __name__ == "__main__":
    main()
