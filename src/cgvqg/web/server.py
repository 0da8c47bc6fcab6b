"""Take the port, load the models, print the address, and serve."""

import os
import re
import secrets
import socket
import sys
from contextlib import closing, nullcontext, suppress
from pathlib import Path

import uvicorn

from cgvqg.batch.job import Job
from cgvqg.errors import CgvqgError, UsageError
from cgvqg.web.access import LOOPBACK
from cgvqg.web.app import create_app
from cgvqg.web.engine import Engine
from cgvqg.web.review import Collection

TOKEN_VARIABLE = "CGVQG_TOKEN"


def serve(
    job: Job, host: str, port: int, *, results: Path | None, images: Path | None, upload_mb: int, queue: int
) -> None:
    loopback = host in LOOPBACK
    token = os.environ.get(TOKEN_VARIABLE) or (None if loopback else secrets.token_urlsafe(24))
    if token and not re.fullmatch(r"[A-Za-z0-9._~+/=-]{12,}", token):
        raise UsageError(f"{TOKEN_VARIABLE} must be 12 or more letters, digits or ._~+/=-")
    with (
        _listen(host, port) as listener,
        closing(Collection(results, images)) if results else nullcontext() as collection,
    ):
        print("Loading the models...", file=sys.stderr)
        app = create_app(
            Engine(job),
            loopback=loopback,
            token=token,
            upload_mb=upload_mb,
            queue=queue,
            collection=collection,
        )
        name = socket.gethostname() if host in ("0.0.0.0", "::", "") else f"[{host}]" if ":" in host else host
        # Browsers send no fragment, so the token stays out of logs.
        print(f"http://{name}:{listener.getsockname()[1]}/{f'#token={token}' if token else ''}", flush=True)
        print("Open that address in a browser. Ctrl+C stops the server.", file=sys.stderr)
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise CgvqgError(
            f"cannot listen on {host}:{port}: {error.strerror}; try another --port or --host"
        ) from None
    # asyncio skips this for a socket made so, and each reply would then wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
