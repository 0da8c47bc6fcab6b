"""Open ONNX Runtime sessions."""

from pathlib import Path

import onnxruntime

from cgvqg.arrays import Array
from cgvqg.errors import CgvqgError, UsageError, missing_extra
from cgvqg.machine import cores

DEVICES = ("cpu", "cuda")

onnxruntime.disable_telemetry_events()


def require_device(device: str) -> None:
    if device not in DEVICES:
        raise UsageError(f"unknown device {device!r}; choose from {', '.join(DEVICES)}")
    if device == "cuda":
        try:
            import torch
        except ModuleNotFoundError:
            raise missing_extra("--device cuda", "cuda") from None
        if not torch.cuda.is_available():
            raise CgvqgError("PyTorch finds no GPU: see docs/install.md, or leave out --device cuda")


class DamagedGraphError(CgvqgError):
    """An ONNX file that the runtime cannot load."""


class Session:
    """One ONNX graph, on the CPU. Calls are thread-safe and release the GIL."""

    def __init__(self, path: Path | bytes, threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or cores()
        options.log_severity_level = 3
        # Sessions take turns. A pool that spins on after its own run would hold the next one's cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # A memory plan is kept for each input shape, and ours vary without end.
        options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # the runtime's own errors share no other base class
            name = path if isinstance(path, Path) else "the graph"
            raise DamagedGraphError(f"{name}: cannot be loaded: {str(error).splitlines()[0]}") from None
        self._session.disable_fallback()  # or a failure prints among the rows

    def __call__(self, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, inputs)
        return outputs
