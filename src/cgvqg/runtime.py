"""Open ONNX Runtime sessions."""

from pathlib import Path

import onnxruntime

from cgvqg.arrays import Array
from cgvqg.errors import CgvqgError, UsageError
from cgvqg.machine import cores

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}

onnxruntime.disable_telemetry_events()


def require_device(device: str) -> None:
    if device not in PROVIDERS:
        raise UsageError(f"unknown device {device!r}; choose from {', '.join(PROVIDERS)}")
    if PROVIDERS[device] not in onnxruntime.get_available_providers():
        raise CgvqgError(
            "this ONNX Runtime has no CUDA provider: "
            "install onnxruntime-gpu as docs/install.md says, or leave out --device cuda"
        )
    if device == "cuda":
        onnxruntime.preload_dlls()  # those that pip installed are on no search path


class DamagedGraphError(CgvqgError):
    """An ONNX file that the runtime cannot load."""


class Session:
    """One ONNX graph. Calls are thread-safe and release the GIL."""

    def __init__(self, path: Path | bytes, device: str = "cpu", threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or cores()
        options.log_severity_level = 3
        # Sessions take turns. A pool that spins on after its own run would hold the next one's cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # A memory plan is kept for each input shape, and ours vary without end.
        options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(path, options, providers=[PROVIDERS[device]])
        except Exception as error:  # the runtime's own errors share no other base class
            name = path if isinstance(path, Path) else "the graph"
            raise DamagedGraphError(f"{name}: cannot be loaded: {str(error).splitlines()[0]}") from None
        self._session.disable_fallback()  # or a failure prints among the rows, and goes on with the CPU
        if PROVIDERS[device] not in self._session.get_providers():
            raise CgvqgError("ONNX Runtime's CUDA provider did not start: check the driver, CUDA and cuDNN")

    def __call__(self, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, inputs)
        return outputs
