"""Keep the ONNX graphs that are made from the vision models' checkpoints in the cache."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from cgvqg.arrays import Array
from cgvqg.files import written_whole
from cgvqg.machine import cache_folder
from cgvqg.runtime import DamagedGraphError, Session, require_device
from cgvqg.vision.checkpoints import Checkpoint, Folder

if TYPE_CHECKING:
    import onnx

# Raise this with any change to the graphs or their calibration, so that caches are made anew.
GRAPH_VERSION = 1

GraphWriter = Callable[[Mapping[str, Array], bool], "onnx.ModelProto"]  # (weights, int8) -> graph


def open_graph(
    checkpoint: Checkpoint,
    write_graph: GraphWriter,
    device: str,
    threads: int | None,
    folder: Folder,
    part: str = "",
) -> Session:
    """Open the cached graph, making it first if it is missing or damaged. `part` tells several apart."""
    require_device(device)
    copy = checkpoint.copy_in(folder)
    int8 = device == "cpu"  # the CUDA provider has no kernels for our int8 operators
    name = f"{checkpoint.name}{part}-{checkpoint.sha256[:8]}-{'int8' if int8 else 'float'}-{GRAPH_VERSION}"
    path = cache_folder() / "vision" / f"{name}.onnx"
    with suppress(DamagedGraphError):
        return Session(path, device, threads)

    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(DamagedGraphError):  # another process may have made it while we waited
            return Session(path, device, threads)
        print(f"cgvqg: preparing {checkpoint.repository}{part} (first use only)", file=sys.stderr)
        with written_whole(path) as draft:
            draft.write_bytes(write_graph(checkpoint.read(copy), int8).SerializeToString())
    return Session(path, device, threads)
