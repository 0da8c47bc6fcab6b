"""Measure the ranges that smooth the image tower for int8, and write them beside its code.

Usage: tower_ranges.py PHOTO...        (then raise GRAPH_VERSION in vision/graph_cache.py)
"""

import sys

import numpy as np
from safetensors.numpy import save_file

from cgvqg.images import read_photo
from cgvqg.runtime import Session
from cgvqg.vision.checkpoints import IMAGE_TOWER
from cgvqg.vision.siglip import RANGES, tower_pixels
from cgvqg.vision.siglip_graph import image_probe


def main() -> None:
    probe = image_probe(IMAGE_TOWER.read())
    names = [output.name.removeprefix("range:") for output in probe.graph.output]
    session, ranges = Session(probe.SerializeToString()), dict.fromkeys(names, np.zeros(1))
    for path in sys.argv[1:]:
        for name, inputs in zip(names, session(pixels=tower_pixels(read_photo(path).pixels)), strict=True):
            ranges[name] = np.maximum(ranges[name], np.abs(inputs[0]).max(axis=0))
    save_file({name: largest.astype(np.float16) for name, largest in ranges.items()}, RANGES)


if __name__ == "__main__":
    main()
