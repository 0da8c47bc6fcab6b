"""The vision models' checkpoints: pinned, downloaded once, and checked before they are read."""

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cgvqg.arrays import Array
from cgvqg.errors import CgvqgError
from cgvqg.machine import cache_folder

Folder = str | os.PathLike[str] | None


class DamagedWeightsError(CgvqgError):
    """A file that does not have its checksum."""


@dataclass(frozen=True)
class Checkpoint:
    repository: str
    revision: str
    sha256: str
    file: str = "model.safetensors"

    @property
    def name(self) -> str:
        return self.repository.split("/")[1]

    def copy_in(self, folder: Folder) -> Path | None:
        """The user's own copy, if they have named a folder of weights."""
        if not (folder := folder or os.environ.get("CGVQG_VISION")):
            return None
        path = Path(folder, self.name, self.file)
        if not path.is_file():
            raise CgvqgError(f"{path}: no such file; it should hold the weights of {self.repository}")
        return path

    def read(self, copy: Path | None = None) -> dict[str, Array]:
        from safetensors.numpy import load_file

        return load_file(self.checked(copy))

    def checked(self, copy: Path | None = None) -> Path:
        from huggingface_hub import hf_hub_download

        with self._downloading():
            path = copy or Path(hf_hub_download(self.repository, self.file, revision=self.revision)).resolve()
        with path.open("rb") as file:
            self._verify(path, hashlib.file_digest(file, "sha256").hexdigest())
        return path

    def _verify(self, path: Path, sha256: str) -> None:
        if sha256 != self.sha256:
            raise DamagedWeightsError(
                f"{path}: damaged, or not {self.repository} at revision {self.revision}; "
                "delete it and download it again"
            )

    @contextmanager
    def _downloading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the hub client raises its HTTP library's errors as well as its own
            raise CgvqgError(
                f"cannot download {self.repository} from huggingface.co ({type(error).__name__}). "
                "The first use needs the network, or --vision with a folder that holds the weights"
            ) from error


@dataclass(frozen=True, kw_only=True)
class Tower(Checkpoint):
    """One run of a checkpoint's float tensors. The checksum covers the file's header and that run."""

    prefix: str
    header: int  # bytes
    start: int
    end: int

    def read(self, copy: Path | None = None) -> dict[str, Array]:
        if copy:
            return self._tensors(copy, self.start)
        path = self._download()
        with suppress(DamagedWeightsError):  # as a power cut can leave it
            return self._tensors(path, self.header)
        path.unlink(missing_ok=True)
        return self._tensors(self._download(), self.header)

    def _tensors(self, path: Path, start: int) -> dict[str, Array]:
        whole = np.memmap(path, np.uint8, "r") if path.stat().st_size else np.zeros(0, np.uint8)
        header, run = whole[: self.header], whole[start : start + self.end - self.start]
        digest = hashlib.sha256(header.data)
        digest.update(run.data)
        self._verify(path, digest.hexdigest())
        tensors = {}
        for name, entry in json.loads(header[8:].tobytes()).items():
            if name.startswith(self.prefix):
                first, last = (self.header + offset - self.start for offset in entry["data_offsets"])
                tensors[name.removeprefix(self.prefix)] = (
                    np.asarray(run[first:last]).view(np.float32).reshape(entry["shape"])
                )
        return tensors

    def _download(self) -> Path:
        """The header and the run, one after the other. An interrupted download goes on where it stopped."""
        from filelock import FileLock
        from huggingface_hub import get_session, hf_hub_url
        from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
        from tqdm import tqdm

        path = cache_folder() / "downloads" / f"{self.name}-{self.sha256[:8]}.part"
        size = self.header + self.end - self.start
        if path.exists() and path.stat().st_size >= size:
            return path
        path.parent.mkdir(parents=True, exist_ok=True)
        url = hf_hub_url(self.repository, self.file, revision=self.revision)
        print(f"cgvqg: downloading {size / 1e6:,.0f} MB of {self.repository}", file=sys.stderr)
        with (
            FileLock(path.with_suffix(".lock")),
            path.open("ab") as file,
            tqdm(total=size, initial=file.tell(), unit="B", unit_scale=True, disable=None) as bar,
            self._downloading(),
        ):
            for shift, end in (0, self.header), (self.start - self.header, self.end):
                if file.tell() + shift >= end:
                    continue
                headers = build_hf_headers() | {"Range": f"bytes={file.tell() + shift}-{end - 1}"}
                with get_session().stream("GET", url, headers=headers, timeout=60) as response:
                    if response.raise_for_status().status_code != 206:
                        raise ConnectionError("the server sends no ranges")
                    for chunk in response.iter_bytes(2**20):
                        bar.update(file.write(chunk))
        return path


DETR = Checkpoint(
    "facebook/detr-resnet-50",
    "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
)
DINO = Checkpoint(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)
TOKENIZER = Checkpoint(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
    "tokenizer.model",
)
IMAGE_TOWER = Tower(
    TOKENIZER.repository,
    TOKENIZER.revision,
    "6fe38e4e77df5f63da0f0ab0b38bacd10f13122921b8c28c7d2926ad9701c3d9",
    prefix="vision_model.",
    header=49_024,
    start=1_129_264_008,
    end=1_500_800_904,
)
TEXT_TOWER = replace(
    IMAGE_TOWER,
    sha256="6f2b35ac3d751894f7d5758cd74745dff6d09c7b97c8fe4991591359d4eb9807",
    prefix="text_model.",
    start=49_032,
    end=IMAGE_TOWER.start,
)
