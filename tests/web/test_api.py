"""The API over real HTTP, with the real models."""

import csv
import hashlib
import io
import json
import os
import select
import socket
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import requests
from web.support import running, served

from cgvqg.batch.job import Job
from cgvqg.results.rows import Meta, Result
from cgvqg.web import limits
from cgvqg.web.downloads import DOWNLOADS

EMPTY = Result(None, 1, 1, Meta(1, "none", {}), {}, [], [])


@pytest.fixture(scope="module")
def url(engine):
    with running(engine) as url:
        yield url


@pytest.fixture(scope="module")
def coffee(examples):
    return {"image": ("coffee.jpg", (examples / "coffee.jpg").read_bytes())}


@pytest.mark.parametrize(
    ("fields", "options"),
    [({}, []), ({"n": 2, "category": ["color", "counting"], "about": "cup"}, None)],
)
def test_the_row_is_the_commands(url, coffee, examples, fields, options):
    if options is None:
        options = ["-n", "2", "--category", "color", "--category", "counting", "--about", "cup"]
    command = [sys.executable, "-m", "cgvqg", "ask", examples / "coffee.jpg", "--format", "jsonl", *options]
    expected = json.loads(subprocess.check_output(command))
    assert expected["questions"]
    assert requests.post(f"{url}/api/ask", fields, files=coffee).json() == {**expected, "image": "coffee.jpg"}


def test_given_objects_take_the_detectors_place(url, coffee):
    objects = [{"label": "bowl", "box": [170, 20, 410, 300]}, {"label": "fox", "box": [5, 5, 5, 5]}]
    row = requests.post(f"{url}/api/ask", {"objects": json.dumps(objects)}, files=coffee).json()
    assert row["objects"] == [{**each, "score": 1.0} for each in objects]


@pytest.mark.parametrize("named", [None, "local"])
@pytest.mark.parametrize("answers", [None, "true", "facts", "false"])
def test_who_answers(url, engine, coffee, monkeypatch, named, answers):
    asked = {}
    monkeypatch.setattr(engine, "_job", Job(answerer=named))
    monkeypatch.setattr(engine, "_ready_answerer", lambda: "the answerer")
    monkeypatch.setattr(engine._alone, "ask", lambda _, **options: asked.update(options) or EMPTY)
    assert requests.post(f"{url}/api/ask", {"answers": answers, "level": "hard"}, files=coffee).ok
    uses_answerer = answers == "true" or (answers is None and named is not None)
    assert (asked["answers"], bool(asked["answerer"])) == (answers != "false", uses_answerer)
    assert asked["level"] == "hard"


def test_sixteen_clients_get_what_one_gets(url, coffee):
    def ask(_):
        return requests.post(f"{url}/api/ask", files=coffee).json()

    alone = ask(0)
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, range(16))) == [alone] * 16


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"n": "0"}, "n:"),
        ({"n": "many"}, "n:"),
        ({"threshold": "nan"}, "threshold"),
        ({"category": "colour-ish"}, "colour-ish"),
        ({"about": "999"}, "999"),
        ({"categories": "color"}, "categories"),
        ({"level": "extreme"}, "level"),
        ({"answers": "perhaps"}, "answers"),
        ({"objects": "fox"}, "objects: Invalid JSON"),
        ({"objects": '[{"label": " ", "box": [0, 0, 9, 9]}]'}, "objects.0.label"),
        ({"objects": '[{"label": "fox", "box": [0, 0, 601, 9]}]'}, "600x400"),
    ],
)
def test_a_wrong_option_is_named(url, coffee, fields, cause):
    reply = requests.post(f"{url}/api/ask", fields, files=coffee)
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)


def test_bad_photos_and_paths_are_refused(url, coffee, examples):
    for content, cause in (
        (b"", "empty"),
        (b"text", "not an image"),
        (coffee["image"][1][:3000], "truncated"),
    ):
        reply = requests.post(f"{url}/api/ask", files={"image": ("<b>.jpg", content)})
        assert reply.status_code == 422
        assert reply.json()["detail"].startswith("<b>.jpg: ") and cause in reply.json()["detail"]
    assert requests.post(f"{url}/api/ask", {"image": examples / "cat.jpg"}).status_code == 422
    assert requests.post(f"{url}/api/ask?n=1", files=coffee).status_code == 422


def test_the_size_limit_holds_with_and_without_a_declared_length(url):
    def chunks():
        yield b'--x\r\nContent-Disposition: form-data; name="image"; filename="big.jpg"\r\n\r\n'
        yield from [bytes(2**16)] * 24

    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    for body in (chunks(), b"".join(chunks())):
        reply = requests.post(f"{url}/api/ask", body, headers=headers)
        assert (reply.status_code, reply.json()) == (413, {"detail": "the upload is over the limit of 1 MB"})


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "[::1]:9000"}, 200),
    ],
)
def test_only_our_own_host_and_origin(url, headers, status):
    assert requests.get(f"{url}/api/info", headers=headers).status_code == status


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not answer at 127.0.0.2")
def test_another_host_gets_a_token(coffee):
    with served("--host", "127.0.0.2") as (address, _):
        url, _, token = address.partition("/#token=")
        assert requests.get(f"{url}/api/health").json() == {"status": "ok"}
        for given, status in (("", 401), ("Bearer wröng", 401), (f"Bearer {token}", 200)):
            reply = requests.post(f"{url}/api/ask", files=coffee, headers={"Authorization": given})
            assert reply.status_code == status


def test_a_taken_port_is_reported(url):
    command = [sys.executable, "-m", "cgvqg", "serve", "--port", url.rpartition(":")[2]]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "another --port" in done.stderr) == (1, True)


def test_a_full_queue_says_so_while_health_answers(engine, coffee, monkeypatch):
    entered, release, read = threading.Semaphore(0), threading.Event(), engine._read

    def held(*arguments):
        entered.release()
        release.wait()
        return read(*arguments)

    monkeypatch.setattr(engine, "_read", held)
    with running(engine, queue=2) as url, ThreadPoolExecutor(2) as pool:
        try:
            admitted = [pool.submit(requests.post, f"{url}/api/ask", files=coffee) for _ in range(2)]
            assert entered.acquire(timeout=60) and entered.acquire(timeout=60)
            refused = requests.post(f"{url}/api/ask", files=coffee, timeout=60)
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
            assert requests.get(f"{url}/api/health", timeout=60).ok
        finally:
            release.set()
        assert [reply.result().status_code for reply in admitted] == [200, 200]


def stalled_upload(url):
    connection = socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])), timeout=30)
    connection.sendall(
        b"POST /api/ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n"
        b"Content-Type: multipart/form-data; boundary=x\r\n\r\n--x\r\n"
    )
    return connection


def test_stalled_uploads_give_way(url, coffee):
    with ExitStack() as stack:
        stalled = [stack.enter_context(stalled_upload(url)) for _ in range(64)]
        assert requests.get(f"{url}/api/health").ok
        assert requests.post(f"{url}/api/ask", files=coffee).status_code == 200
        (ended,), _, _ = select.select(stalled, [], [], 30)
        assert ended.recv(12) == b"HTTP/1.1 408"


def test_an_upload_that_only_trickles_is_ended(url, monkeypatch):
    monkeypatch.setattr(limits, "TIMEOUT_SECONDS", 0.3)
    with stalled_upload(url) as connection:
        for _ in range(200):
            if select.select([connection], [], [], 0.05)[0]:
                break
            connection.sendall(b"a")
        else:
            pytest.fail("it is still open")
        assert connection.recv(12) == b"HTTP/1.1 408"


@pytest.fixture(scope="module")
def row(url, coffee):
    row = requests.post(f"{url}/api/ask", files=coffee).json()
    row["questions"][0]["answer"] = {"text": "yes", "confidence": 1}
    return row


def export(url, to, rows, photos):
    files = [
        ("rows", ("rows.jsonl", "\n".join(map(json.dumps, rows)))),
        *(("photo", photo) for photo in photos),
    ]
    return requests.post(f"{url}/api/export", {"to": to}, files=files)


@pytest.mark.parametrize("to", DOWNLOADS)
def test_every_format_downloads_without_the_servers_paths(url, row, coffee, to, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    reply = export(url, to, [row, {**row, "image": "../coffee.jpg"}], [coffee["image"]] * 2)
    assert reply.headers["Content-Disposition"].endswith(f'questions{DOWNLOADS[to].suffix}"')
    content = reply.content
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    assert row["questions"][0]["text"].split()[0].encode() in content
    assert bytes(tmp_path) not in content
    assert not any(tmp_path.iterdir())


def test_photos_of_one_name_keep_apart_and_take_no_other_photos_name(url, row, coffee):
    rows = [{**row, "image": name} for name in ("a/1.jpg", "b/1.jpg", "1 (2).jpg")]
    table = csv.DictReader(io.StringIO(export(url, "csv", rows, []).content.decode("utf-8-sig")))
    assert {line["image"] for line in table} == {"a/1.jpg", "b/1.jpg", "1 (2).jpg"}
    with zipfile.ZipFile(
        io.BytesIO(export(url, "jsonl-photos", rows, [coffee["image"]] * 3).content)
    ) as archive:
        bundled = [json.loads(line) for line in archive.read("questions/questions.jsonl").splitlines()]
        assert [each["image"] for each in bundled] == ["photos/1.jpg", "photos/1 (3).jpg", "photos/1 (2).jpg"]
        assert bundled[0]["digest"] == hashlib.sha256(archive.read("questions/photos/1.jpg")).hexdigest()


def test_a_killed_download_is_swept_and_a_running_one_is_not(engine, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    script = """from cgvqg.web.scratch import scratch_folder
with scratch_folder() as folder:
    (folder / "photo.jpg").touch()
    print(flush=True)
    input()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes
    ) as other:
        other.stdout.readline()
        with running(engine):
            assert len(list(tmp_path.rglob("photo.jpg"))) == 1
        other.kill()
    with running(engine):
        assert not any(tmp_path.iterdir())


def test_an_export_that_breaks_leaves_no_photos(url, row, coffee, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("cgvqg.web.downloads.export", lambda *_, **__: 1 / 0)
    assert export(url, "html", [row], [coffee["image"]]).status_code == 500
    assert not any(tmp_path.iterdir())


def test_an_export_reads_no_path_from_a_row(url, row, examples):
    named = {**row, "image": str(examples / "coffee.jpg"), "digest": None}
    assert export(url, "html", [named], []).status_code == 422
    refused = export(url, "html", [named], [("x.jpg", b"text")])
    assert (refused.status_code, "not an image" in refused.json()["detail"]) == (422, True)
    assert str(examples) not in export(url, "csv", [named], []).text
    assert "line 2" in export(url, "csv", [row, {}], []).json()["detail"]
