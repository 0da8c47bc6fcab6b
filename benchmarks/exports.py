"""Time and peak memory of the exports, at a tenth of the rows and at all of them.

    python benchmarks/exports.py [--rows 100000] [--to FORMAT]...

Each row has five answered questions and a tiny photo of its own, so this measures the rows, not decoding.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from cgvqg.exports import FORMATS
from cgvqg.results.rows import Answer, DetectedObject, Meta, Question, Result

DATA_SETS = ["llava", "messages", "vqa", "label-studio"]


def write_results(folder: Path, rows: int) -> Path:
    jpeg = io.BytesIO()
    Image.new("RGB", (32, 24), "teal").save(jpeg, "JPEG")
    objects = [DetectedObject("dog", 0.99, (2, 2, 20, 20))] * 3
    questions = [Question(f"What color is dog {n}?", "color", 0.7, [0], Answer("tan", 0.9)) for n in range(5)]
    with (folder / "results.jsonl").open("w") as file:
        for number in range(rows):
            photo = folder / f"{number}.jpg"
            photo.write_bytes(jpeg.getvalue() + str(number).encode())  # no two alike
            row = Result(str(photo), 32, 24, Meta(1, "benchmark", {}), {"color": 0.7}, objects, questions)
            file.write(row.to_json() + "\n")
    return folder / "results.jsonl"


def measure(arguments: list[str]) -> tuple[float, float]:
    """Seconds and peak MB of a command, to whose arguments a path for its output is added."""
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "cgvqg", *arguments, f"{scratch}/out"],
            env={**os.environ, "CGVQG_CACHE": scratch},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(process.communicate()[1].decode())
        return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--to", action="append", choices=list(FORMATS))
    arguments = parser.parse_args()
    print("| format | rows | seconds | peak MB |\n|---|---|---|---|")
    for rows in (arguments.rows // 10, arguments.rows):
        with tempfile.TemporaryDirectory() as folder:
            results = write_results(Path(folder), rows)
            for to in arguments.to or DATA_SETS:
                split = ["--split", "0.1"] if FORMATS[to].splits else []
                seconds, peak = measure(["export", str(results), "--to", to, *split, "-o"])
                print(f"| {to} | {rows:,} | {seconds:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
