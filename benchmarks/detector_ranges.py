"""Measure the range of each activation of the detector's backbone, which its int8 graph needs.

    python benchmarks/detector_ranges.py PHOTOS > src/cgvqg/vision/detr_ranges.json

Two dozen varied photos are enough. Raise GRAPH_VERSION in vision/graph_cache.py afterwards.
"""

import json
import sys
from itertools import islice

import numpy as np

from cgvqg.images import find_photos, read_photo
from cgvqg.vision.checkpoints import DETR
from cgvqg.vision.detector import detector_inputs
from cgvqg.vision.detr_graph import backbone_probe

TAIL = 1e-5  # the share of values that may be clipped at each end


def main():
    import onnxruntime  # after cgvqg, which turns its telemetry off

    session = onnxruntime.InferenceSession(backbone_probe(DETR.read()).SerializeToString())
    seen = [
        [np.quantile(values, [TAIL, 1 - TAIL]) for values in session.run(None, {"pixels": pixels})]
        for path in islice(find_photos(sys.argv[1:]), 24)
        for pixels in [detector_inputs(read_photo(path))["pixels"]]
    ]
    names = (output.name.removeprefix("range:") for output in session.get_outputs())
    ranges = np.mean(seen, axis=0).tolist()
    print(json.dumps({name: [min(low, 0), high] for name, (low, high) in zip(names, ranges, strict=True)}))


if __name__ == "__main__":
    main()
