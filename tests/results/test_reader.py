import gzip
import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from images.pictures import quarters, saved

from cgvqg.errors import CgvqgError
from cgvqg.results.photos import ChangedPhotoError, PhotoFinder, read_row_photo
from cgvqg.results.reader import read_results
from cgvqg.results.rows import Answer, DetectedObject, Meta, Question, Result

ROWS = [Result(name, 96, 64, Meta(1, "m", {}), {}, [], []) for name in ("/café.jpg", "/b.jpg")]
TEXT = "".join(row.to_json() + "\n" for row in ROWS).replace("\\u00e9", "é")
SAVED_AS = {
    "plain.jsonl": TEXT.encode(),
    "powershell.jsonl": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "big-endian.jsonl": f"\ufeff{TEXT}".encode("utf-16-be"),
    "joined.jsonl": b"".join(line.encode("utf-8-sig") for line in TEXT.splitlines(keepends=True)),
    "zipped.jsonl.gz": gzip.compress(TEXT.encode()),
    "both.jsonl.GZ": gzip.compress(TEXT.encode("utf-16")),
    "only named so.jsonl.gz": TEXT.encode(),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_results_read_the_same_however_they_were_saved(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED_AS[name])
    assert list(read_results(tmp_path / name)) == ROWS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(TEXT.encode())[:-9], "ended before"),
        (TEXT.encode("cp1252"), "neither UTF-8 nor UTF-16"),
    ],
    ids=["cut", "encoding"],
)
def test_an_unreadable_file_is_named(tmp_path, content, cause):
    (path := tmp_path / "rows.gz").write_bytes(content)
    with pytest.raises(CgvqgError, match=rf"rows\.gz: .*{cause}"):
        list(read_results(path))


def test_a_row_gets_its_own_photo_or_none(tmp_path):
    asked, other = saved(quarters(), "PNG"), saved(quarters().rotate(180), "PNG")
    (tmp_path / "backup").mkdir()
    (path := tmp_path / "1.png").write_bytes(other)
    (backup := tmp_path / "backup/1.png").write_bytes(asked)
    row = Result(str(path), 96, 64, Meta(1, "m", {}), {}, [], [], hashlib.sha256(asked).hexdigest())
    for attempt in (lambda: PhotoFinder().find(row.image, row.digest), lambda: read_row_photo(row, path)):
        with pytest.raises(ChangedPhotoError, match=r"1\.png: not the photo that was asked about"):
            attempt()
    assert PhotoFinder(backup.parent).find(row.image, row.digest) == backup
    assert PhotoFinder(tmp_path).find("/gone/1.png", hashlib.sha256(other).hexdigest()) == path
    assert read_row_photo(row, backup).digest == row.digest
    assert read_row_photo(ROWS[0], path).width == 96  # a row from before digests


VALUES = st.one_of(
    st.sampled_from([None, True, "null", "640", 640.0, 0, 1, 2**70, "\udce9", [], [0], [1], {}]),
    st.floats(),
    st.text(max_size=3),
)


@given(st.data(), VALUES, st.booleans())
def test_a_line_is_read_or_refused_just_as_its_parsed_row_is(data, value, as_ascii):
    question = Question("Why?", "color", 0.5, [0], Answer("red", 0.9))
    row = Result("a.jpg", 9, 9, Meta(1, "m", {}), {}, [DetectedObject("cat", 1.0, (0, 0, 1, 1))], [question])
    fields = row.to_dict()
    asked = fields["questions"][0]
    part = data.draw(st.sampled_from([fields, fields["meta"], fields["objects"][0], asked, asked["answer"]]))
    part[data.draw(st.sampled_from([*part, "my own"]))] = value

    def outcome(read, given):
        try:
            return repr(read(given))
        except ValueError as error:
            return str(error)

    line = json.dumps(fields, ensure_ascii=as_ascii)
    assert outcome(Result.from_json, line) == outcome(Result.from_dict, fields)
