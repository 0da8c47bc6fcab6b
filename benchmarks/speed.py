"""cgvqg beside the peer on your photos: photos a second, start-up, memory, and where the time goes.

    python benchmarks/speed.py PHOTOS [--peer-photos 40] [--against CHECKOUT]

cgvqg's rate is that of a whole `cgvqg ask -n 5` process, start-up included. The peer's leaves loading out.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

import cgvqg
from cgvqg import pipeline
from cgvqg.images import find_photos
from cgvqg.machine import cache_folder, cores
from cgvqg.questions.model import QuestionModel
from cgvqg.questions.writer import Writer
from cgvqg.runtime import Session
from cgvqg.scene.finding import Finder
from cgvqg.vision.detector import Detector
from cgvqg.vision.graph import Graph
from cgvqg.vision.siglip import GRID, ImageTower
from cgvqg.vision.siglip_graph import LAYERS, MERGES, WIDTH

ASK = [sys.executable, "-m", "cgvqg", "ask", "-n", "5"]


def tower_work():
    """Multiply-adds. A layer's tokens are merged between its attention and its feed-forward."""
    tokens, work = GRID**2, 0
    for layer in range(LAYERS):
        work += tokens * (4 * WIDTH**2 + 2 * tokens * WIDTH)
        tokens -= MERGES.get(layer, 0)
        work += tokens * 8 * WIDTH**2
    return work


def run(command, **environment):
    """A process's seconds, peak megabytes and output."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | environment
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command[:6]))} ...")
    return (
        time.perf_counter() - start,
        usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
        output,
    )


def arithmetic_peak():
    """Multiply-adds a second of one core on a large int8 matrix product."""
    size, graph = 1536, Graph({}, int8=True)
    matrix = np.random.default_rng(0).standard_normal((size, size), np.float32)
    product = graph.affine(graph.input("x", np.float32, [size, size]), matrix, matrix[0])
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "peak.onnx").write_bytes(graph.finish(y=product).SerializeToString())
        session = Session(Path(scratch, "peak.onnx"), threads=1)
    times = []
    for _ in range(10):
        start = time.perf_counter()
        session(x=matrix)
        times.append(time.perf_counter() - start)
    return size**3 / min(times)


def python_call(photos, threads):
    asker = cgvqg.load(threads=threads)
    start = time.perf_counter()
    for photo in photos:
        asker.ask(photo, 5)
    return (time.perf_counter() - start) / len(photos)


def print_stages(photos):
    spent = Counter()

    def timed(name, function):
        def wrapper(*arguments, **options):
            start = time.perf_counter()
            result = function(*arguments, **options)
            spent[name] += (time.perf_counter() - start) / len(photos)
            return result

        return wrapper

    stages = {
        "decode": (pipeline, "read_photo", None),
        "detect": (Detector, "detect", None),
        "image tower": (ImageTower, "encode", tower_work()),
        "name the things": (Finder, "things", None),
        "encode and select": (QuestionModel, "read", None),
        "find, choose and word facts": (Writer, "write", None),
    }
    for name, (owner, attribute, _) in stages.items():
        setattr(owner, attribute, timed(name, getattr(owner, attribute)))
    total, peak = python_call(photos, threads=1), arithmetic_peak()
    print(
        f"\n| stage, on one core | ms | share of the int8 peak, {peak / 1e9:.0f} G multiply-adds a second |"
    )
    print("|---|---|---|")
    for name, (_, _, work) in stages.items():
        print(f"| {name} | {spent[name] * 1000:.1f} | {f'{work / spent[name] / peak:.0%}' if work else ''} |")
    print(f"| all | {total * 1000:.1f} | |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", help="a folder of photos")
    parser.add_argument("--peer-photos", type=int, default=40)
    parser.add_argument("--against", type=Path, help="a checkout of another version, to time as well")
    arguments = parser.parse_args()
    photos = list(find_photos([arguments.photos]))

    run([*ASK, photos[0]])  # fills the caches
    with tempfile.TemporaryDirectory() as empty:
        Path(empty, "downloads").symlink_to(cache_folder() / "downloads")
        first_use, first_memory, _ = run([*ASK, photos[0]], CGVQG_CACHE=empty)
    alone = statistics.median(run([*ASK, photo])[0] for photo in photos[:7])
    seconds, memory, _ = run([*ASK, arguments.photos])
    if arguments.against:
        run([*ASK, photos[0]], PYTHONPATH=str(arguments.against / "src"))
        theirs, their_memory, _ = run([*ASK, arguments.photos], PYTHONPATH=str(arguments.against / "src"))
    ours, some = seconds / len(photos), photos[:: max(len(photos) // 50, 1)]
    call = python_call(some, threads=None)
    sample = photos[:: max(len(photos) // arguments.peer_photos, 1)][: arguments.peer_photos]
    _, peer_memory, rows = run([sys.executable, Path(__file__).with_name("peer.py"), *sample])
    peer = statistics.mean(json.loads(row)["seconds"] for row in rows.splitlines())

    print(f"| {cores()} cores | s a photo | times the peer's rate | peak MB |\n|---|---|---|---|")
    print(f"| the peer, {len(sample)} photos | {peer:.2f} | 1 | {peer_memory:.0f} |")
    print(f"| `cgvqg ask`, {len(photos)} photos | {ours:.3f} | {peer / ours:.0f} | {memory:.0f} |")
    if arguments.against:
        theirs /= len(photos)
        print(f"| {arguments.against.name} | {theirs:.3f} | {peer / theirs:.0f} | {their_memory:.0f} |")
    print(f"| `Asker.ask`, one photo at a time | {call:.3f} | {peer / call:.0f} | |")
    print(f"| a whole process for one photo | {alone:.2f} | {peer / alone:.1f} | |")
    print(f"| first use, after the download | {first_use:.1f} | | {first_memory:.0f} |")
    print_stages(some)


if __name__ == "__main__":
    main()
