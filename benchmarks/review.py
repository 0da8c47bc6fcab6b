"""Open and edit a large results file, as `cgvqg serve RESULTS.jsonl` does.

    python benchmarks/review.py [--rows 100000]

The rows are copies of one about a bundled photo. Loading the models is not included.
"""

import argparse
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cgvqg
from cgvqg.files import EXAMPLES
from cgvqg.web.review import Collection
from cgvqg.web.review.journal import version


@contextmanager
def timed(name: str):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"| {name} | {time.perf_counter() - wall:.3f} | {time.process_time() - cpu:.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    row = cgvqg.load().ask(EXAMPLES / "coffee.jpg", 5)
    with TemporaryDirectory() as folder:
        path = Path(folder, "results.jsonl")
        with path.open("w") as file:
            file.writelines(replace(row, digest=f"{number:064x}").to_json() + "\n" for number in range(rows))
        print(f"{rows:,} rows, {path.stat().st_size / 2**20:.0f} MB\n")
        print("| step | seconds | CPU seconds |\n|---|---|---|")
        with timed("open"):
            collection = Collection(path)
        with closing(collection):
            with timed("first screenful"):
                collection.status()
                ids = collection.ids("all")
                collection.place()
                first = collection.rows(ids[:45])[ids[0]]
            with timed("save an edit"):
                collection.save(ids[0], version(first), first.fields | {"questions": []})
            with timed("move it into the file"):
                collection.flush()
            with timed("list the least sure"):
                collection.ids("unsure")


if __name__ == "__main__":
    main()
