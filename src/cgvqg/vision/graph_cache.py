"""Keep the ONNX graphs that are made from the vision models' checkpoints in the cache."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cgvqg.arrays import Array
from cgvqg.files import written_whole
from cgvqg.machine import cache_folder
from cgvqg.runtime import DamagedGraphError, Session, require_device
from cgvqg.vision.checkpoints import Checkpoint, Folder

if TYPE_CHECKING:
    import onnx

# Raise this with any change to the graphs or their calibration, so that caches are made anew.
GRAPH_VERSION = 2

GraphWriter = Callable[[Mapping[str, Array], bool], "onnx.ModelProto"]  # (weights, int8) -> graph
Model = Callable[..., list[Array]]  # inputs by name -> outputs. Safe to call from several threads.


def open_graph(
    checkpoint: Checkpoint,
    write_graph: GraphWriter,
    device: str,
    threads: int | None,
    folder: Folder,
    part: str = "",
) -> Model:
    """Open the cached graph, making it first if it is missing or damaged. `part` tells several apart."""
    require_device(device)
    copy = checkpoint.copy_in(folder)
    int8 = device == "cpu"
    name = f"{checkpoint.name}{part}-{checkpoint.sha256[:8]}-{'int8' if int8 else 'float'}-{GRAPH_VERSION}"
    path = cache_folder() / "vision" / f"{name}.onnx"
    with suppress(DamagedGraphError):
        return _opened(path, device, threads)

    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(DamagedGraphError):  # another process may have made it while we waited
            return _opened(path, device, threads)
        print(f"cgvqg: preparing {checkpoint.repository}{part} (first use only)", file=sys.stderr)
        with written_whole(path) as draft:
            draft.write_bytes(write_graph(checkpoint.read(copy), int8).SerializeToString())
    return _opened(path, device, threads)


def _opened(path: Path, device: str, threads: int | None) -> Model:
    if device == "cpu":
        return Session(path, threads)
    from cgvqg.vision.batching import Batcher
    from cgvqg.vision.torch_graph import TorchGraph

    return Batcher(TorchGraph(path, device))
