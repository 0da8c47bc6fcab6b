"""Servers, rows made by hand, and steps in the page."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import uvicorn
from filelock import lock_descriptor
from PIL import Image
from playwright.sync_api import expect

from cgvqg.web.app import create_app


@contextmanager
def served(*options):
    """The real command, on a free port. Yields the address that it prints, and its process."""
    command = [sys.executable, "-m", "cgvqg", "serve", "--port", "0", *options]
    inherited = {name: value for name, value in os.environ.items() if name != "CGVQG_TOKEN"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=inherited) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://"), "the server did not start"
            yield address, process
        finally:
            process.terminate()


@contextmanager
def running(engine, port=0, **options):
    """In this process, which spares loading the models."""
    app = create_app(engine, **{"loopback": True, "token": None, "upload_mb": 1, "queue": 64, **options})
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2))
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        while thread.is_alive() and not server.started:
            thread.join(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def question(text, category, objects, answer=None, confidence=0.9, **fields):
    answer = answer and {"text": answer, "confidence": confidence}
    return {"text": text, "category": category, "score": 0.5, "objects": objects, "answer": answer, **fields}


def things(*labels):
    return [
        {"label": label, "score": 0.9, "box": [10 + 40 * number, 10, 40 + 40 * number, 60]}
        for number, label in enumerate(labels)
    ]


SCENE = {
    "width": 200,
    "height": 150,
    "meta": {"format": 1, "model": "by hand", "settings": {}},
    "categories": {"color": 0.9, "attribute": 0.8, "counting": 0.1},
    "objects": things("cup", "dining table", "spoon"),
    "questions": [
        question(
            "What color is the cup?", "color", [0], "red", options=["blue", "red", "white"], aspect="color"
        ),
        question("What is the table made of?", "attribute", [1], "wood"),
        question("What is the spoon for?", "utility_affordance", [2]),
        question("Is there a fork?", "object_presence", [], "no"),
    ],
}


def photo(path):
    """A small photo, unlike that at any other path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGB", (5, 2), hashlib.sha256(bytes(path)).digest()).resize((200, 150)).save(path)
    return path


def row(path, **fields):
    digest = hashlib.sha256(photo(path).read_bytes()).hexdigest()
    return json.loads(json.dumps({"image": str(path), **SCENE, "digest": digest, **fields}))


def write_rows(path, rows):
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))
    return path


def read_rows(path):
    return [json.loads(line) for line in path.read_text("utf-8-sig").splitlines()]


@contextmanager
def being_written(path):
    """As `ask -o` holds it. Yields a function that adds a row."""
    with path.open("ab", buffering=0) as file:
        lock_descriptor(file.fileno())
        yield lambda row: file.write(json.dumps(row).encode() + b"\n")


def unmarked(value):
    """Without the page's own field."""
    if isinstance(value, dict):
        return {name: unmarked(each) for name, each in value.items() if name != "cgvqg_review"}
    return list(map(unmarked, value)) if isinstance(value, list) else value


class Model:
    """Takes the models' place for a page. A photo gets SCENE's questions, and asking again gets `more`."""

    def __init__(self, page):
        self.more, self.answers, self.asked, self.first = [], {}, [], {}
        page.expose_function("model", self._reply)
        script = """{
          const real = fetch;
          window.fetch = async (url, options) => {
            const route = url.match(/\\/(ask|answer)$/)?.[1];
            if (!route) return real(url, options);
            const { image, ...fields } = Object.fromEntries(options.body);
            const seen = image && await real("api/preview", { ...options, body: only(image) });
            if (seen && !seen.ok) return seen;
            const photo = seen && ["Digest", "Size"].map((name) => seen.headers.get(`X-Photo-${name}`));
            return Response.json(await model(route, fields, options.body.getAll("question"), photo));
          };
          const only = (image) => { const body = new FormData(); body.append("image", image); return body; };
        }"""
        page.add_init_script(script)
        page.evaluate(f"() => {script}")

    def _reply(self, route, fields, questions, photo):
        if route == "answer":
            found = map(self.answers.get, questions)
            return [text and {"text": text, "confidence": 0.8} for text in found]
        self.asked.append(fields)
        if "n" in fields:
            return {**SCENE, "questions": self.more}
        width, height = map(int, photo[1].split("x"))
        return {
            "image": "upload",
            **SCENE,
            "width": width,
            "height": height,
            "digest": photo[0],
            **self.first,
        }


def upload(page, *files):
    page.locator("#files").set_input_files(files)
    expect(page.locator("#strip li")).not_to_have_count(0)
    expect(page.locator("#strip .waiting")).to_have_count(0)


def texts(page, selector=".question .text"):
    return page.locator(selector).evaluate_all("fields => fields.map(field => field.value)")


def saved(page):
    """Wait until the server has every edit."""
    page.wait_for_function("() => document.querySelector('#saved').textContent.startsWith('Saved')")


def download(page, to, path):
    page.get_by_role("button", name="Download").click()
    page.locator(f"input[value='{to}']").check()
    with page.expect_download() as started:
        page.get_by_role("button", name="Save file").click()
    started.value.save_as(path)
    return path
