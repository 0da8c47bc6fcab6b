import os
import socket
import subprocess
import sys

from cgvqg.questions.config import read_config

# Prints a hash of this process's weights and the images that it learned from. STOP interrupts a step.
WATCHED = """
import hashlib, os, sys
from cgvqg.cli import main
from cgvqg.training import loop

fit, make_batch, seen = loop.Trainer.fit, loop.make_batch, []

def watched_batch(corpus, images, *rest):
    if len(seen) == int(os.environ["STOP"]):
        os._exit(130)
    seen.append(images.tolist())
    return make_batch(corpus, images, *rest)

def watched_fit(trainer, *arguments):
    epochs = fit(trainer, *arguments)
    weights = b"".join(each.numpy().tobytes() for each in trainer.network.state_dict().values())
    print(hashlib.sha256(weights).hexdigest(), len(seen), *seen[0])
    return epochs

loop.Trainer.fit, loop.make_batch = watched_fit, watched_batch
if os.environ["RANK"] == "0":  # so that the two machines' checkpoints differ
    loop.CHECKPOINT_SECONDS = -1
main()
"""


def on_two_machines(arguments, stop):
    """What each prints. To Accelerate, two processes that both have local rank 0 are two machines."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2", "STOP": str(stop)}
    shared |= {"LOCAL_RANK": "0", "LOCAL_WORLD_SIZE": "1", "OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
    shared["GLOO_SOCKET_IFNAME"] = socket.if_indextoname(1)  # loopback
    processes = [
        subprocess.Popen(
            [sys.executable, "-c", WATCHED, *map(str, arguments)],
            env={**os.environ, **shared, "RANK": str(rank)},
            stdout=subprocess.PIPE,
            text=True,
        )
        for rank in range(2)
    ]
    try:
        return [(process.communicate(timeout=600)[0].split(), process.returncode) for process in processes]
    finally:
        for process in processes:
            process.kill()


def test_two_processes_share_the_batches_and_resume_together(table, tmp_path):
    command = "train", table, "--out", tmp_path / "model", "--preset", "plain", "--epochs", 5
    assert all(status for _, status in on_two_machines(command, stop=2))
    (first, first_status), (second, second_status) = on_two_machines(command, stop=-1)

    assert first_status == second_status == 0
    assert first[0] == second[0]
    assert first[1] == second[1] == "3"
    assert sorted(map(int, first[2:] + second[2:])) == list(range(12))
    assert read_config(tmp_path / "model").name.startswith("plain-")
