import shutil

import pytest
from PIL import ExifTags, Image

from cgvqg.results.rows import Answer, DetectedObject, Meta, Question, Result

PLACE = "Secret Harbour"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CGVQG_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def make_row():
    def make(image, *pairs, size=(451, 300), category="color"):
        questions = [
            Question(text, category, 0.7, [0], None if answer is None else Answer(answer, 0.9), f"aspect {n}")
            for n, (text, answer) in enumerate(pairs or [("What color is the cat?", "brown")])
        ]
        objects = [DetectedObject("cat", 0.99, (45, 30, 226, 150))]
        return Result(image and str(image), *size, Meta(1, "test", {}), {category: 0.7}, objects, questions)

    return make


@pytest.fixture
def rows(tmp_path, examples, make_row):
    """Two photos of one name, one with a place and one on its side, and five answers to six questions."""
    upright, turned, plain = (tmp_path / "photos" / name for name in ("a/1.jpg", "b/1.jpg", "café #2.jpg"))
    upright.parent.mkdir(parents=True)
    turned.parent.mkdir()
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = PLACE.encode()
    private = {"exif": exif, "comment": PLACE, "xmp": PLACE.encode()}
    Image.open(examples / "cat.jpg").save(upright, **private)
    with upright.open("ab") as file:
        file.write(PLACE.encode())
    exif[ExifTags.Base.Orientation] = 6
    Image.open(examples / "coffee.jpg").transpose(Image.Transpose.ROTATE_90).save(turned, **private)
    shutil.copy(examples / "astronaut.jpg", plain)
    return [
        make_row(
            upright, ("What color is the cat?", "brown"), ("Is it <b>big</b> & fat?", "no"), ("Why?", None)
        ),
        make_row(
            turned, ("What is in the café's cup?", "café crème"), ("How many cups?", "1"), size=(600, 400)
        ),
        make_row(plain, ("What color is the suit?", "orange"), size=(512, 512)),
    ]


@pytest.fixture
def results(tmp_path, rows):
    path = tmp_path / "results.jsonl"
    path.write_text("".join(row.to_json() + "\n" for row in rows))
    return path
