"""Seconds and peak memory of each command, start-up included, on a small input and a large one.

    python benchmarks/commands.py RESULTS.jsonl QUESTIONS.jsonl.gz [--scale 1] [--only WORD]

RESULTS is from `cgvqg ask -n 5 -o`, with its photos at hand. Its rows are repeated under new names, and one
question of each gets words of its own, so that caches do not flatter. QUESTIONS has a row of people's
`questions` for each of 10,000 images. A first `--names` downloads 1.1 GB, which is not timed.

It imports nothing large, since a child's peak memory starts from its parent's.
"""

import argparse
import gzip
import hashlib
import json
import os
import random
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

CGVQG = [sys.executable, "-m", "cgvqg"]
SMALL = 100
ROWS, ROWS_WITH_PHOTOS, SCORED, ASKED, NAMES = 100_000, 1_000, 10_000, 20, 20
BOUNDARY = "cgvqg-benchmark-5f1c9e"
Timings = list[tuple[str, float, float]]  # what was done, in how many seconds, and the peak MB


class Inputs:
    def __init__(self, results: Path, questions: Path, folder: Path) -> None:
        self._results, self._questions, self._folder = results, questions, folder

    def _real_rows(self, count: int) -> Iterator[dict]:
        with self._results.open() as file:
            return map(json.loads, islice(cycle(list(islice(file, 2_000))), count))

    @cache  # noqa: B019
    def rows(self, count: int) -> Path:
        """The photos lie in a folder of the same stem. Few are copies that differ, and many are links."""
        (photos := self._folder / f"rows{count}").mkdir()
        with photos.with_suffix(".jsonl").open("w") as file:
            for number, row in enumerate(self._real_rows(count)):
                real, photo = Path(row["image"]), photos / f"{number}.jpg"
                if count <= ROWS_WITH_PHOTOS:
                    photo.write_bytes(content := real.read_bytes() + b"%d" % number)
                    row["digest"] = hashlib.sha256(content).hexdigest()
                else:
                    photo.symlink_to(real)
                for question in row["questions"][-1:]:
                    question["text"] = question["text"].replace("?", f" in view {number}?")
                print(json.dumps(row | {"image": str(photo)}), file=file)
        return photos.with_suffix(".jsonl")

    def photos(self, count: int) -> Path:
        return self.rows(count).with_suffix("")

    def scored(self, count: int) -> list[object]:
        """Predictions, five of people's questions an image drawn at random, and people's own."""
        human, asked = self._folder / "human.jsonl", self._folder / "asked.jsonl"
        texts = []
        with gzip.open(self._questions) as source, human.open("w") as file:
            for number, row in enumerate(map(json.loads, islice(source, count))):
                texts += [question["question"] for question in row["questions"]]
                kept = {name: row[name] for name in ("objects", "questions")}
                print(json.dumps({"image": f"{number}.jpg", **kept}), file=file)
        with asked.open("w") as file:
            for number in range(count):
                row = {"image": f"{number}.jpg", "questions": random.Random(number).choices(texts, k=5)}
                print(json.dumps(row), file=file)
        return [asked, human]

    def names(self, count: int) -> Path:
        """Never the same twice, since names stay in the cache."""
        path = self._folder / "names.txt"
        path.write_text("".join(f"{secrets.token_hex(4)} wren, bird\n" for _ in range(count)))
        return path


def peak_at_exit(process: subprocess.Popen) -> tuple[int, float]:
    _, status, usage = os.wait4(process.pid, 0)
    return status, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def run(*arguments: object) -> tuple[float, float]:
    with TemporaryDirectory() as scratch, Path(scratch, "log").open("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen([*CGVQG, *map(str, arguments)], cwd=scratch, stdout=log, stderr=log)
        status, peak = peak_at_exit(process)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(Path(log.name).read_text())
    return seconds, peak


def post(address: str, **fields: bytes) -> None:
    body = b""
    for name, value in fields.items():
        head = f'Content-Disposition: form-data; name="{name}"' + '; filename="a.jpg"' * (name == "image")
        body += f"--{BOUNDARY}\r\n{head}\r\n\r\n".encode() + value + b"\r\n"
    kind = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
    urlopen(Request(address, body + f"--{BOUNDARY}--\r\n".encode(), kind)).read()


def page(results: Path) -> Timings:
    """The requests that the page makes. The memory is the server's peak over all of them."""
    steps = {}

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        steps[name] = time.perf_counter() - start

    def show(ids: list[str]) -> dict:
        for id in ids[:12]:
            urlopen(f"{file}/rows/{id}/photo?small=true").read()
        urlopen(f"{file}/rows/{ids[0]}/photo").read()
        return json.load(urlopen(f"{file}/rows?id={'&id='.join(ids[:45])}"))["rows"][ids[0]]

    command = [*CGVQG, "serve", results, "--port", "0"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        with timed("start, to the first screenful"):
            api = f"{server.stdout.readline().strip()}api"
            file = f"{api}/page/files/{json.load(urlopen(f'{api}/info'))['file']['key']}"
            ids = json.load(urlopen(f"{file}/ids?show=all"))
            urlopen(f"{file}/place").read()
            show(ids)
        with timed("another screenful"):
            shown = show(later := ids[len(ids) // 2 :])
        with timed("filter by the least sure"):
            urlopen(f"{file}/ids?show=unsure").read()
        with timed("upload a photo and ask"):
            post(f"{api}/ask", image=(results.with_suffix("") / "0.jpg").read_bytes())
        if len(ids) <= SMALL:  # the page leaves large files to `export`
            with timed("download as `messages`"):
                post(f"{file}/export", to=b"messages")
        with timed("save an edit"):
            shown["row"]["questions"].reverse()
            edit = json.dumps(shown).encode()
            urlopen(Request(f"{file}/rows/{later[0]}", edit, {"Content-Type": "application/json"})).read()
    finally:
        server.terminate()
        _, peak = peak_at_exit(server)
    return [(f"`serve`: {name}", seconds, peak) for name, seconds in steps.items()]


def cases(inputs: Inputs) -> Iterator[tuple[str, str, list[int], Callable[[int], Timings]]]:
    """A name, what the sizes count, the sizes, and what measures one of them."""

    def case(words: str, unit: str, sizes: list[int], given: Callable[[int], list[object]]):
        return words, unit, sizes, lambda size: [(f"`{words}`", *run(*words.split(), *given(size)))]

    def to_export(size: int) -> list[object]:
        return [inputs.rows(size), "-o", "out"]

    yield case("--help", "", [0], lambda _: [])
    for words in ("ask", "ask --read"):
        yield case(words, "photos", [1, ASKED], lambda size: [inputs.photos(size)])
    yield case("ask --names", "new names", [1, NAMES], lambda size: [inputs.names(size), inputs.photos(1)])
    yield case("eval --predictions", "images", [SMALL, SCORED], inputs.scored)
    yield case("stats", "rows", [SMALL, ROWS], lambda size: [inputs.rows(size)])
    for to in ("jsonl", "jsonl --balance", "jsonl --category color --min-confidence 0.9", "csv", "llava"):
        yield case(f"export --to {to}", "rows", [SMALL, ROWS], to_export)
    for to in ("messages", "messages --split 0.1", "vqa", "label-studio", "anki", "moodle", "html"):
        yield case(f"export --to {to}", "rows", [SMALL, ROWS_WITH_PHOTOS], to_export)
    yield "serve", "rows", [SMALL, ROWS], lambda size: page(inputs.rows(size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="of the large inputs")
    parser.add_argument("--only", default="", help="the commands with these words")
    arguments = parser.parse_args()
    print("| command | small input | seconds | peak MB | large input | seconds | peak MB |")
    print("|---|---|--:|--:|---|--:|--:|")
    with TemporaryDirectory() as folder:
        inputs = Inputs(arguments.results, arguments.questions, Path(folder))
        # Without bytecode, which uv does not write and pip does, a start takes twice as long.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = f"{folder}/bytecode"
        for name, unit, (small, *large), measure in cases(inputs):
            if arguments.only not in name:
                continue
            measure(small)  # to write bytecode, and fill caches
            lines: dict[str, list[str]] = {}
            for size in [small, *(max(small, round(each * arguments.scale)) for each in large)]:
                for step, seconds, peak in measure(size):
                    given = f"{size:,} {unit.removesuffix('s' * (size == 1))}" if size else ""
                    lines.setdefault(step, []).extend([given, f"{seconds:.2f}", f"{peak:.0f}"])
            for step, cells in lines.items():
                print("|", " | ".join([step, *cells, "", "", ""][:7]), "|", flush=True)


if __name__ == "__main__":
    main()
