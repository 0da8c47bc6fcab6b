"""The results file under edits, crashes and other writers."""

import gzip
import json
import shutil
import sys
from contextlib import closing, nullcontext

import pytest
import requests
from hypothesis import given, settings
from hypothesis import strategies as st
from web.support import SCENE, being_written, read_rows, row, write_rows

from cgvqg.errors import CgvqgError
from cgvqg.web.review import Collection
from cgvqg.web.review.journal import version


def keep(collection, number, questions):
    """Leave a row with so many questions."""
    id = collection.ids("all")[number]
    now = collection.row(id)
    assert collection.save(id, version(now), now.fields | {"questions": SCENE["questions"][:questions]})[0]


def sizes(path):
    return [len(each["questions"]) for each in read_rows(path)]


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["edit", "edit under ask", "append", "reopen"]),
            st.integers(0, 9),
            st.integers(1, 4),
        ),
        max_size=8,
    )
)
def test_any_order_of_edits_appends_and_restarts(tmp_path_factory, steps):
    def new_row():
        return {"image": "one name for all.jpg", **SCENE}

    path = write_rows(tmp_path_factory.mktemp("steps") / "r.jsonl", [new_row(), new_row()])
    collection, expected = Collection(path), [4, 4]
    for step, number, questions in steps:
        if step == "reopen":
            collection.close()
            collection = Collection(path)
        elif step == "append":
            with collection._mutex, being_written(path) as append:
                append(new_row())
            expected.append(4)
        else:
            with collection._mutex, being_written(path) if step == "edit under ask" else nullcontext():
                keep(collection, number % len(expected), questions)
            expected[number % len(expected)] = questions
        assert collection.status()[1].questions == sum(expected)
    collection.close()
    assert (sizes(path), list(path.parent.iterdir())) == (expected, [path])


def test_a_stale_edit_is_refused_and_none_changes_the_photo(results):
    with closing(Collection(results)) as collection:
        id = collection.ids("all")[0]
        first = collection.row(id)
        assert collection.save(id, version(first), first.fields | {"image": "other.jpg", "questions": []})[0]
        saved, now = collection.save(id, version(first), first.fields)
        assert (saved, now.fields) == (False, first.fields | {"questions": []})
        with pytest.raises(CgvqgError, match="object that the row lacks"):
            collection.save(id, version(now), first.fields | {"objects": []})


def test_edits_outlast_a_kill_while_ask_writes(results, tmp_path, capsys):
    with being_written(results), closing(Collection(results)) as collection:
        keep(collection, 1, 2)
        (tmp_path / "killed").mkdir()
        for path in tmp_path.glob("results.jsonl*"):  # as a kill would leave them
            shutil.copy(path, tmp_path / "killed")
    assert "Edits wait in" in capsys.readouterr().err
    with (tmp_path / "killed/results.jsonl.edits").open("a") as journal:
        journal.write('{"id": "a torn')
    Collection(tmp_path / "killed/results.jsonl").close()
    assert sizes(tmp_path / "killed/results.jsonl") == [4, 2, 4]


def test_waiting_edits_follow_a_moved_photo_and_keep_off_a_changed_one(results, tmp_path):
    rows = read_rows(results)
    with being_written(results), closing(Collection(results)) as collection:
        keep(collection, 0, 1)
        keep(collection, 1, 2)
    write_rows(results, [rows[2], {**rows[0], "image": "moved.jpg"}, {**rows[1], "digest": "0" * 64}])
    Collection(results).close()
    assert (sizes(results), read_rows(results)[1]["image"]) == ([4, 1, 4], "moved.jpg")
    assert sizes(tmp_path / "results.unplaced.jsonl") == [2]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_redirected_ask_loses_no_row(results):
    line = json.dumps(row(results.with_name("late.jpg"))) + "\n"
    with closing(Collection(results)) as collection, results.open("a", buffering=1) as redirected:
        redirected.write(line[:50])
        redirected.flush()
        keep(collection, 0, 1)
        redirected.write(line[50:])
        assert len(collection.ids("all")) == 4
    assert sizes(results) == [1, 4, 4, 4]


def test_a_link_and_the_files_permissions_stay(results, tmp_path):
    results.chmod(0o640)
    (tmp_path / "link.jsonl").symlink_to(results)
    with closing(Collection(tmp_path / "link.jsonl")) as collection:
        keep(collection, 0, 1)
        with pytest.raises(CgvqgError, match="another `cgvqg serve`"):
            Collection(results)
    assert (sizes(results), results.stat().st_mode & 0o777) == ([1, 4, 4], 0o640)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text + b"\nnotes\n", "line 5: not a cgvqg row: not JSON"),
        (lambda text: text.replace(b'"width"', b'"wide"'), "line 1: .*width"),
        (lambda text: text.decode().encode("utf-16"), "plain UTF-8"),
        (gzip.compress, "plain UTF-8"),
        (lambda text: b"[" * 100_000, "nested too deeply"),
    ],
)
def test_another_kind_of_file_is_refused_and_left_alone(results, spoil, cause):
    results.write_bytes(content := spoil(results.read_bytes()))
    with pytest.raises(CgvqgError, match=cause):
        Collection(results)
    assert (results.read_bytes(), list(results.parent.glob("*.edits"))) == (content, [])


def test_only_the_rows_own_photos_are_served(serve_file, results, tmp_path):
    (tmp_path / "notes.txt").write_text("private")
    odd = [{**SCENE, "image": "notes.txt", "weight": float("nan")}, {**SCENE, "image": "caf\udce9.jpg"}]
    url = serve_file(write_rows(results, [*read_rows(results)[:1], *odd]))
    file = f"{url}/api/page/files/{requests.get(f'{url}/api/info').json()['file']['key']}"
    ids = requests.get(f"{file}/ids?show=all").json()
    assert requests.get(f"{file}/rows", {"id": ids}).json()["rows"][ids[1]]["row"]["weight"] is None
    replies = [requests.get(f"{file}/rows/{id}/photo") for id in (*ids, "1.jpg", "..%2F1.jpg")]
    assert [reply.status_code for reply in replies] == [200, 422, 422, 422, 404]
    assert "private" not in replies[1].text
    assert requests.get(f"{url}/api/page/files/another/rows/{ids[0]}/photo").status_code == 404
