"""The URL answerer against a mock on loopback."""

import base64
import io
import json
import math
import shutil
import subprocess
import sys
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import ExifTags, Image
from starlette.testclient import TestClient

import cgvqg
from cgvqg.answers import endpoint
from cgvqg.answers.replies import Reply
from cgvqg.answers.server import Server
from cgvqg.batch.job import Job
from cgvqg.web.app import create_app
from cgvqg.web.engine import Engine

PIXELS = Image.new("RGB", (64, 48), "red")
QUESTION = ["What animal is this?"]


def says(text, probability=None, finish="stop"):
    logprobs = probability and {"content": [{"token": text, "logprob": math.log(probability)}]}
    return (
        200,
        {},
        {"choices": [{"message": {"content": text}, "logprobs": logprobs, "finish_reason": finish}]},
    )


def jpeg_in(body):
    return base64.b64decode(body["messages"][0]["content"][0]["image_url"]["url"].partition(",")[2])


def refusing_squares(refusal=(400, {}, b"flagged")):
    """The astronaut is the only square example."""

    def reply(body):
        width, height = Image.open(io.BytesIO(jpeg_in(body))).size
        return refusal if width == height else says("yes", 0.99)

    return reply


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(
            200 if self.server.models else 403, {}, {"data": [{"id": name} for name in self.server.models]}
        )

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        script = self.server.script
        step = script.pop(0) if len(script) > 1 else script[0]
        step = step(body) if callable(step) else step
        if step == "hang":
            self.server.over.wait()
        elif step != "hang up":
            self.send(*step)

    def send(self, status, headers, body):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def mock():
    """Starts a server that gives its replies in order, and then repeats the last."""
    servers = []

    def start(*script, models=("vlm",)):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.script, server.models, server.requests, server.over = (
            list(script),
            models,
            [],
            threading.Event(),
        )
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.over.set()
        server.shutdown()
        server.server_close()


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(time, "sleep", taken.append)
    monkeypatch.setenv("CGVQG_API_KEY", "s3cret")
    return taken


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_request(mock, path):
    server = mock(says("A cat.", 0.9))
    reader = Server(server.url + path)
    assert reader.read(PIXELS, QUESTION) == [Reply("A cat.", pytest.approx(0.9))]
    ((asked, headers, body),) = server.requests
    assert (asked, headers["Authorization"], body["model"]) == (
        "/v1/chat/completions",
        "Bearer s3cret",
        "vlm",
    )
    assert reader.name == f"{server.url}/v1 model=vlm"


def test_another_services_key_is_not_sent(mock, monkeypatch):
    monkeypatch.delenv("CGVQG_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", "other")
    server = mock(says("cat", 0.9))
    Server(server.url).read(PIXELS, QUESTION)
    assert "Authorization" not in server.requests[0][1]


def test_no_metadata_is_sent(mock, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: "Hideout"}
    PIXELS.save(tmp_path / "Hideout.jpg", exif=exif, comment="Hideout", xmp=b"Hideout")
    server = mock(says("cat", 0.9))
    cgvqg.load_answerer(server.url).answer(tmp_path / "Hideout.jpg", QUESTION)
    body = server.requests[0][2]
    jpeg = jpeg_in(body)
    assert b"Hideout" not in jpeg + json.dumps(body).encode()
    assert Image.open(io.BytesIO(jpeg)).size == PIXELS.size


def test_confidence_with_and_without_logprobs(mock):
    server = mock()
    answerer = cgvqg.load_answerer(server.url, min_confidence=0)

    def confidence(*script):
        server.script = list(script)
        return answerer.answer(PIXELS, QUESTION)[0].confidence

    default = cgvqg.answers.language_model.MIN_CONFIDENCE
    assert confidence(says("cat", 0.98)) > default > confidence(says("cat", 0.3))
    steady = confidence(says("cat"), says("A cat."))
    wavering = confidence(says("cat"), says("cat"), says("cat"), says("dog"))
    assert steady > wavering > confidence(says("cat"), says("dog"))
    assert steady > default


def test_a_server_that_refuses_logprobs_is_not_asked_for_them_again(mock):
    server = mock((400, {}, {"error": "logprobs are not supported"}), says("cat"))
    assert Server(server.url).read(PIXELS, QUESTION * 2) == [Reply("cat", repeats=5)] * 2
    assert sum("logprobs" in body for _, _, body in server.requests) == 1


@pytest.mark.parametrize(
    "reply", [says(None), says("The photo shows a", 0.99, "length"), says("Sorry, I cannot.", 0.99)]
)
def test_a_reply_without_an_answer(mock, reply):
    assert Server(mock(reply, says("cat", 0.9)).url).read(PIXELS, QUESTION) == [Reply("", 0.0)]


def refusal(message, status=400):
    return status, {}, {"error": {"message": message, "type": "invalid_request_error"}}


def thinker(tokens, *, thinks=True, **shown):
    """Thinking takes 200 tokens."""
    status, headers, body = says("", finish="length") if thinks and tokens < 200 else says("cat")
    if thinks:
        body["choices"][0]["message"] |= shown
    return status, headers, body


def openai_reasoning(body):
    if "max_tokens" in body:
        return refusal(
            "Unsupported parameter: 'max_tokens' is not supported with this model. "
            "Use 'max_completion_tokens' instead."
        )
    if body.get("temperature", 1) != 1:
        return refusal("Unsupported value: 'temperature' does not support 0 with this model.")
    if "logprobs" in body:
        return refusal("You are not allowed to request logprobs from this model", 403)
    if unknown := sorted(body.keys() & {"generation_config", "chat_template_kwargs"}):
        return refusal(f"Unknown parameter: '{unknown[0]}'.")
    if body.get("reasoning_effort", "low") not in ("low", "medium", "high"):
        return refusal("Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
    return thinker(body["max_completion_tokens"])


def openai_out_of_tokens(body):
    if body.get("max_completion_tokens", 200) < 200:
        return refusal("Could not finish the message because max_tokens or model output limit was reached.")
    return openai_reasoning(body)


def gemini(body):
    if unknown := body.keys() - {"model", "messages", "max_tokens", "temperature", "reasoning_effort"}:
        lines = (
            f'Invalid JSON payload received. Unknown name "{name}": Cannot find field.' for name in unknown
        )
        return 400, {}, [{"error": {"code": 400, "message": "\n".join(lines), "status": "INVALID_ARGUMENT"}}]
    return thinker(body["max_tokens"], thinks=body.get("reasoning_effort") != "none")


def ollama(body):
    return thinker(body["max_tokens"], thinks=body.get("reasoning_effort") != "none", reasoning="Okay, so")


def llama_cpp(body):
    thinks = body.get("chat_template_kwargs", {}).get("enable_thinking", True)
    return thinker(body["max_tokens"], thinks=thinks, reasoning_content="Okay, so")


def thinking_aloud(body):
    """Its logprobs are those of the thoughts too."""
    if body["max_tokens"] < 200:
        return says("<think>Is it a dog, or is it", 0.01, "length")
    return says("<think>Is it a dog?\nNo.</think>\n\ncat", 0.01)


def naming_no_field(body):
    plain = body.keys() <= {"model", "messages", "max_tokens", "temperature"}
    return says("cat") if plain else refusal("Bad request", 422)


@pytest.mark.parametrize(
    "kind",
    [openai_reasoning, openai_out_of_tokens, gemini, ollama, llama_cpp, thinking_aloud, naming_no_field],
)
def test_each_kind_of_server_answers_and_is_learned_once(mock, kind):
    server = mock(kind)
    reader = Server(server.url)
    assert reader.read(PIXELS, QUESTION) == [Reply("cat", repeats=5)]
    server.requests.clear()
    assert reader.read(PIXELS, QUESTION * 2) == [Reply("cat", repeats=5)] * 2
    assert len(server.requests) == 2 * 6
    last = server.requests[-1][2]
    if kind is ollama:
        assert last["reasoning_effort"] == "none"
    if kind is llama_cpp:
        assert last["chat_template_kwargs"] == {"enable_thinking": False}


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_waited_for_past_a_minute(mock, pauses, caplog, status):
    server = mock(lambda _: (status, {}, b"not yet") if sum(pauses) < 90 else says("cat", 0.9))
    assert Server(server.url).read(PIXELS, QUESTION)[0].text == "cat"
    (told,) = caplog.messages
    assert told.endswith("not yet; waiting up to 180 s")


def test_retries_honor_retry_after(mock, pauses):
    date = formatdate(time.time() + 60, usegmt=True)
    script = [(429, {"Retry-After": "7"}, {}), (503, {"Retry-After": date}, {}), "hang up", says("cat", 0.9)]
    assert Server(mock(*script).url).read(PIXELS, QUESTION)[0].text == "cat"
    assert pauses == [7.5, pytest.approx(55, abs=7), 2]


@pytest.mark.parametrize(
    ("step", "message", "requests"),
    [
        (
            (500, {"Retry-After": "soon"}, b"bad key s3cret\x1b[2J"),
            r"HTTP 500: bad key \[key\]\\x1b.*4 attempts",
            8,
        ),
        ("hang", "timed out", 4),
        ((503, {}, b"Loading model"), "Loading model.*17 attempts", 17),
        ((429, {}, {"error": {"code": "insufficient_quota"}}), "insufficient_quota", 1),
        (says(None), "no short answer, even about an example photo", 4),
        (says("The photo shows a small", finish="length"), "no short answer", 4),
        (says("", finish="length"), "still thinking after 2,048 tokens", 4),
        ((429, {"Retry-After": "86400"}, {}), "try again later", 1),
        ((401, {}, b"s3cret"), "refuses the key in CGVQG_API_KEY", 1),
        ((404, {}, b"no such model"), "no such model", 1),
        ((400, {}, b"images are not supported"), "images are not supported.*example photo too", 4),
        ((200, {}, b"<html>"), "not JSON", 1),
        ((200, {}, {"choices": []}), "not an OpenAI-compatible reply", 2),
        ((403, {}, b"forbidden"), "forbidden.*CGVQG_API_KEY", 4),
        ((200, {}, b" " * (endpoint.MAX_REPLY_BYTES + 1)), "over 1 MB", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_failures_are_bounded_and_named(mock, monkeypatch, step, message, requests):
    monkeypatch.setenv("CGVQG_API_TIMEOUT", "0.2" if step == "hang" else "")
    server = mock(step)
    with pytest.raises(cgvqg.CgvqgError, match=message) as error:
        Server(server.url, "vlm").read(PIXELS, QUESTION * 3)
    assert "s3cret" not in str(error.value) and not isinstance(error.value, cgvqg.PhotoError)
    assert step == "hang" or len(server.requests) == requests


@pytest.mark.parametrize(
    "refusal",
    [
        *((status, {}, b"flagged") for status in (400, 403, 413, 415, 422, 451, 500)),
        (200, {}, {"choices": []}),
    ],
)
def test_a_refused_photo_does_not_change_how_the_next_is_asked(mock, refusal):
    reader = Server(mock(refusing_squares(refusal)).url)
    with pytest.raises(cgvqg.PhotoError, match="refused this photo"):
        reader.read(PIXELS.resize((64, 64)), QUESTION)
    assert reader.read(PIXELS, ["Is it red?"]) == [Reply("yes", pytest.approx(0.99))]


def test_a_server_that_turns_to_refusing_everything_is_not_blamed_on_the_photo(mock):
    reader = Server(mock(says("cat", 0.9), (400, {}, b"no credit left")).url)
    reader.read(PIXELS, QUESTION)
    with pytest.raises(cgvqg.CgvqgError, match="no credit left") as error:
        reader.read(PIXELS, QUESTION)
    assert not isinstance(error.value, cgvqg.PhotoError)


ALL_OPEN = ["-n", "3", "--min-confidence", "1"]  # so that the facts leave the server something to answer


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "cgvqg", *arguments], capture_output=True, text=True)


def test_ask_goes_on_past_a_refused_photo_and_so_does_its_resumption(mock, examples, tmp_path):
    options = [*ALL_OPEN, "--answerer", mock(refusing_squares()).url, "-o", tmp_path / "out.jsonl"]
    for count in ("2 photos done, 1 failed", "0 photos done, 2 already in the file, 1 failed"):
        run = command("ask", examples, *options)
        refusal, last = run.stderr.splitlines()
        assert (run.returncode, last) == (1, f"cgvqg: {count}")
        assert refusal.startswith(f"cgvqg: {examples}/astronaut.jpg: the answer server refused this photo")
        assert refusal.endswith("HTTP 400: flagged")


def test_answer_keeps_the_row_of_a_refused_photo(mock, asker, examples, tmp_path):
    rows = [
        asker.ask(examples / name, n=1, answers=False).to_json() + "\n"
        for name in ("astronaut.jpg", "cat.jpg")
    ]
    (file := tmp_path / "rows.jsonl").write_text("".join(rows))
    run = command("answer", file, "-o", file, "--answerer", mock(refusing_squares()).url)
    assert run.returncode == 1
    assert "astronaut.jpg: the answer server refused this photo" in run.stderr
    refused, answered = file.read_text().splitlines(keepends=True)
    assert refused == rows[0] and "answered_by" in answered


def test_a_server_that_refuses_everything_stops_a_run_at_once(mock, asker, examples, tmp_path):
    for number in range(40):
        shutil.copy(examples / "coffee.jpg", tmp_path / f"{number}.jpg")
    server = mock((400, {}, b"unknown model"))
    run = command("ask", tmp_path, *ALL_OPEN, "--workers", "1", "--answerer", server.url)
    (line,) = run.stderr.splitlines()
    assert (run.returncode, run.stdout, "unknown model" in line) == (1, "", True)
    assert len(server.requests) < 40


def test_the_api_tells_a_refused_photo_from_a_failed_server(mock, examples):
    server = mock(refusing_squares())
    app = create_app(Engine(Job(answerer=server.url)), loopback=False, token=None, upload_mb=1, queue=1)
    files = {"image": (examples / "astronaut.jpg").read_bytes()}
    assert TestClient(app).post("/api/ask", files=files).status_code == 424
    server.script = [(400, {}, b"unknown model")]
    assert TestClient(app).post("/api/ask", files=files).status_code == 502


def test_neither_a_redirect_nor_a_proxy_gets_the_photo(mock, monkeypatch):
    other = mock(says("cat", 0.9))
    monkeypatch.setenv("http_proxy", other.url)
    monkeypatch.setenv("no_proxy", "")
    server = mock((307, {"Location": f"{other.url}/v1/chat/completions"}, {}))
    with pytest.raises(cgvqg.CgvqgError, match="redirects to"):
        Server(server.url).read(PIXELS, QUESTION)
    assert (len(server.requests), other.requests) == (1, [])


def test_wrong_settings(mock, monkeypatch):
    server = mock(models=("a", "b"))
    with pytest.raises(cgvqg.UsageError, match=r"--answerer-model.*a, b"):
        Server(server.url)
    with pytest.raises(cgvqg.CgvqgError, match="403: it refuses the key"):
        Server(mock(models=()).url)
    for url in (server.url.replace("//", "//me:hunter2@"), f"{server.url}?key=hunter2"):
        with pytest.raises(cgvqg.UsageError, match="CGVQG_API_KEY") as error:
            Server(url)
        assert "hunter2" not in str(error.value)
    monkeypatch.setenv("CGVQG_API_TIMEOUT", "long")
    with pytest.raises(cgvqg.UsageError, match="CGVQG_API_TIMEOUT"):
        Server(server.url)
