"""A tower is one run of a larger file. Here the file is small, and the hub is a server on this machine."""

import hashlib
import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save

from cgvqg.errors import CgvqgError
from cgvqg.vision.checkpoints import Tower

MB = 2**20
WANTED = np.arange(MB, dtype=np.float32).reshape(4, -1)
FILE = save({"a.other": np.ones(999, np.float32), "b.weight": WANTED, "c.other": np.ones(9, np.float32)})
HEADER = 8 + int.from_bytes(FILE[:8], "little")
START, END = (HEADER + offset for offset in json.loads(FILE[8:HEADER])["b.weight"]["data_offsets"])
CHECKSUM = hashlib.sha256(FILE[:HEADER] + FILE[START:END]).hexdigest()
TOWER = Tower("test/towers", "0" * 40, CHECKSUM, prefix="b.", header=HEADER, start=START, end=END)
RANGES = [(0, HEADER), (START, END)]
READ = f"from cgvqg.vision.checkpoints import Tower; print(Tower(**{asdict(TOWER)}).read()['weight'][-1, -1])"


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        if self.path != "/stored":  # as the hub sends its large files on
            self.send_response(302)
            self.send_header("Location", "/stored")
            return self.end_headers()
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        hub.asked.append((first, last + 1))
        body = hub.file[first : last + 1] if hub.status == 206 else hub.file
        self.send_response(hub.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body[: hub.cut])
            if len(body) > hub.cut:
                hub.let_go.wait(120)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.file, hub.status, hub.cut, hub.asked, hub.let_go = FILE, 206, len(FILE), [], threading.Event()
        address = f"http://127.0.0.1:{hub.server_port}"
        settings = {"HF_ENDPOINT": address, "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1", "no_proxy": "127.0.0.1"}
        for name, value in {**settings, "CGVQG_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0"}.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/{filename}")
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        yield hub
        hub.let_go.set()
        hub.shutdown()


def assert_whole(tensors):
    assert list(tensors) == ["weight"]
    np.testing.assert_array_equal(tensors["weight"], WANTED)


def start():
    return subprocess.Popen([sys.executable, "-c", READ], stdout=subprocess.PIPE, text=True)


def downloaded(cache):
    return sum(path.stat().st_size for path in cache.glob("downloads/*.part"))


def test_only_the_tower_is_downloaded_and_only_once(hub, capsys):
    assert_whole(TOWER.read())
    assert "downloading 4 MB of test/towers" in capsys.readouterr().err
    assert_whole(TOWER.read())
    assert (hub.asked, capsys.readouterr().err) == (RANGES, "")


def test_killed_then_resumed_by_several_at_once(hub, tmp_path):
    hub.cut = 5 * MB // 2
    with start() as killed:
        while downloaded(tmp_path) < 2 * MB and killed.poll() is None:
            time.sleep(0.02)
        killed.kill()
    kept, hub.cut = downloaded(tmp_path), len(FILE)
    assert [each.communicate()[0] for each in [start(), start(), start()]] == [f"{WANTED[-1, -1]!s}\n"] * 3
    assert hub.asked == [*RANGES, (START + kept - HEADER, END)]


@pytest.mark.parametrize("cut", [10, 3 * MB // 2])
def test_a_lost_connection_is_named_and_resumed(hub, cut):
    hub.cut = cut
    hub.let_go.set()
    with pytest.raises(CgvqgError, match="cannot download test/towers"):
        TOWER.read()
    hub.cut = len(FILE)
    assert_whole(TOWER.read())


def test_offline_makes_no_request_and_says_what_to_do(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(CgvqgError, match=r"cannot download test/towers.*--vision"):
        TOWER.read()
    assert hub.asked == []


@pytest.mark.parametrize("status", [200, 404])
def test_no_other_reply_is_kept(hub, tmp_path, status):
    hub.status = status
    with pytest.raises(CgvqgError, match="cannot download test/towers"):
        TOWER.read()
    assert downloaded(tmp_path) == 0


@pytest.mark.parametrize("size", [MB, HEADER + END - START])
def test_a_damaged_download_is_made_again(hub, tmp_path, size):
    TOWER.read()
    (part,) = tmp_path.glob("downloads/*.part")
    part.write_bytes(bytes(size))
    assert_whole(TOWER.read())


def test_other_weights_from_the_hub_are_refused(hub):
    hub.file = FILE[:START] + bytes(len(FILE) - START)
    with pytest.raises(CgvqgError, match="damaged, or not test/towers"):
        TOWER.read()


def test_a_users_copy_is_the_whole_file_and_is_never_changed(hub, tmp_path):
    copy = tmp_path / "towers" / "model.safetensors"
    copy.parent.mkdir()
    copy.write_bytes(FILE)
    assert_whole(TOWER.read(TOWER.copy_in(tmp_path)))
    for content in b"", FILE[: 2 * MB], FILE[::-1]:
        copy.write_bytes(content)
        with pytest.raises(CgvqgError, match=r"model\.safetensors: damaged"):
            TOWER.read(copy)
        assert copy.read_bytes() == content
    assert hub.asked == []
