"""Time and peak memory of `stats` and `export --balance`, at a tenth of the rows and at all of them.

    python benchmarks/shaping.py [--rows 1000000]

Each row has five answered questions. One wording a row is unique, which is the hard case for memory.
"""

import argparse
import random
import tempfile
from pathlib import Path

from exports import measure

from cgvqg.results.rows import Answer, DetectedObject, Meta, Question, Result

COLORS = ["white", "black", "brown", "red", "blue", "green"]


def write_results(path: Path, rows: int) -> None:
    chance = random.Random(0)
    with path.open("w") as file:
        for number in range(rows):
            thing = f"thing{int(2000 ** chance.random())}"  # a few are common, and most are rare
            pairs = [
                ("What is this?", "object_recognition", thing),
                (f"Is there a {thing}?", "object_presence", chance.choice(["yes", "yes", "no"])),
                (f"How many {thing}s are there?", "counting", chance.choice("11123")),
                (f"What color is the {thing}?", "color", chance.choices(COLORS, [6, 5, 4, 3, 2, 1])[0]),
                (f"What is beside item {number}?", "positional_reasoning", f"answer {number}"),
            ]
            questions = [
                Question(text, category, 0.7, [0], Answer(answer, round(chance.random(), 3)), level="easy")
                for text, category, answer in pairs
            ]
            objects = [DetectedObject(thing, 0.99, (2, 2, 20, 20))]
            meta, digest = Meta(1, "benchmark", {}), chance.randbytes(32).hex()
            file.write(Result(f"{number}.jpg", 32, 24, meta, {}, objects, questions, digest).to_json() + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    most = parser.parse_args().rows
    print("| command | rows | seconds | peak MB |\n|---|---|---|---|")
    for rows in (most // 10, most):
        with tempfile.TemporaryDirectory() as folder:
            results = Path(folder, "results.jsonl")
            write_results(results, rows)
            for name, options in (("stats", ["--html"]), ("export", ["--balance", "--to", "jsonl", "-o"])):
                seconds, peak = measure([name, str(results), *options])
                print(f"| {name} | {rows:,} | {seconds:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
