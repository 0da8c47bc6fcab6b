"""`--read`, with the real models, on drawn pictures."""

import json
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

import cgvqg
from cgvqg import DetectedObject
from cgvqg.images import read_photo
from cgvqg.questions.config import BUNDLED
from cgvqg.scene.lettering import _words
from cgvqg.vision import ocr as ocr_module
from cgvqg.vision.ocr import Line, Ocr

TEXT = "text_recognition"
BOARD, BUS, PERSON = (110, 60, 530, 300), (60, 80, 580, 440), (200, 20, 440, 470)


@pytest.fixture(scope="module")
def reader():
    return cgvqg.load(read=True)


@pytest.fixture(scope="module")
def ocr():
    return Ocr()


def outdoors():
    image = Image.new("RGB", (640, 480), "skyblue")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 380, 640, 480), "olivedrab")
    return image, draw


def write(draw, centre, text, size, color="black"):
    font = ImageFont.load_default(size)
    draw.multiline_text(centre, text, color, font, "mm", align="center", stroke_width=size / 60)


def sign(text, size=56, small_print=""):
    image, draw = outdoors()
    draw.rectangle((310, 300, 330, 480), "gray")
    draw.rounded_rectangle(BOARD, 20, "gold", "black", 8)
    write(draw, (320, 170), text, size)
    write(draw, (320, 270), small_print, 20)
    return image


def bus(route="", plate=""):
    image, draw = outdoors()
    draw.rounded_rectangle(BUS, 30, "firebrick")
    draw.rectangle((100, 100, 540, 170), "black")
    draw.rectangle((100, 185, 540, 310), "lightsteelblue")
    draw.rectangle((210, 370, 430, 425), "white")
    write(draw, (320, 135), route, 48, "yellow")
    write(draw, (320, 397), plate, 40)
    return image


def person(name="", number="", badge=""):
    image, draw = outdoors()
    draw.ellipse((280, 20, 360, 110), "tan")
    draw.rounded_rectangle((200, 110, 440, 330), 30, "navy")
    draw.rectangle((250, 330, 390, 470), "gray")
    write(draw, (320, 150), name, 36, "white")
    write(draw, (320, 240), number, 100, "white")
    if badge:
        draw.rectangle((230, 150, 410, 230), "white")
        write(draw, (320, 190), badge, 28)
    return image


def plate(text):
    image = Image.new("RGB", (640, 480), "dimgray")
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((90, 130, 550, 350), 18, "white", "black", 8)
    for x in 170, 470:
        draw.ellipse((x - 8, 150, x + 8, 166), "gray")
    write(draw, (320, 165), "California", 30, "red")
    write(draw, (320, 260), text, 84, "navy")
    return image


def page(heading):
    image = Image.new("RGB", (600, 800), "white")
    draw = ImageDraw.Draw(image)
    write(draw, (300, 70), heading, 48)
    write(draw, (300, 420), "The patient was seen today and should rest for two more weeks.\n" * 24, 17)
    return image


def answers(reader, image, label=None, box=None):
    row = reader.ask(image, 10, [TEXT], objects=[DetectedObject(label, 1.0, box)] if label else None)
    return sorted(question.answer.text for question in row.questions)


def test_a_sign_is_found_and_read(reader):
    row = reader.ask(sign("ROAD\nCLOSED"))
    (question,) = (each for each in row.questions if each.category == TEXT)
    assert question.answer.text == "road closed" and "sign" in question.text
    assert question.score == row.categories[TEXT] > 0.5
    (bearer,) = (row.objects[index] for index in question.objects)
    left, top, right, bottom = bearer.box
    assert "sign" in bearer.label and left < 320 < right and top < 170 < bottom
    assert row.meta.settings["read"] is True


def test_a_stop_sign_is_not_named_in_its_own_question(reader):
    row = reader.ask(sign("STOP"), 20, [TEXT, "color"], objects=[DetectedObject("stop sign", 1.0, BOARD)])
    assert [each.answer.text for each in row.questions if each.category == TEXT] == ["stop"]
    assert not any("stop" in each.text.lower() for each in row.questions)


def test_what_a_sign_says_is_not_asked_beside_the_name_that_says_it(reader):
    image, draw = outdoors()
    draw.regular_polygon((320, 200, 170), 8, fill="firebrick", outline="white", width=8)
    write(draw, (320, 200), "STOP", 100, "white")
    assert answers(reader, image) == ["stop"]
    row = reader.ask(image, 20)
    assert sum("stop" in each.answer.text for each in row.questions if each.answer) == 1


def test_two_signs_leave_it_unclear_which_is_meant(reader, ocr):
    image = Image.new("RGB", (1280, 480))
    image.paste(sign("DANGER"))
    image.paste(sign("DETOUR"), (640, 0))
    assert {line.text for line in ocr.read(read_photo(image))} == {"DANGER", "DETOUR"}
    assert answers(reader, image) == []


def test_a_route_is_read_and_a_name_over_a_shirts_number_is_not(reader):
    assert answers(reader, bus("38"), "bus", BUS) == ["38"]
    assert answers(reader, person("GARCIA", "23"), "person", PERSON) == ["23"]


def test_a_number_on_what_someone_rides_is_not_on_their_shirt(reader):
    objects = [DetectedObject("person", 1.0, PERSON), DetectedObject("motorcycle", 1.0, (150, 150, 500, 480))]
    assert reader.ask(person(number="93"), 10, [TEXT], objects=objects).questions == []


PRIVATE = {
    "plate": (bus(plate="KX59 ABC"), "KX59", "bus", BUS),
    "plate of digits": (bus(plate="482"), "482", "bus", BUS),
    "plate of a word": (bus(plate="SUNSHINE"), "SUNSHINE", "bus", BUS),
    "plate high on a car": (bus("SUNSHINE"), "SUNSHINE", "car", BUS),
    "plate alone": (plate("SUNSHINE"), "SUNSHINE", "license plate", (90, 130, 550, 350)),
    "plaque": (sign("BELOVED"), "BELOVED", "plaque", BOARD),
    "phone": (sign("CALL\n555-0142"), "555-0142", "sign", BOARD),
    "phone on a bus": (bus("555 0142"), "0142", "bus", BUS),
    "address": (sign("42 GARDEN\nSTREET"), "42", "sign", BOARD),
    "address in two sizes": (sign("GARDEN\nSTREET", small_print="No. 42"), "42", "sign", BOARD),
    "house number": (sign("42"), "42", "sign", BOARD),
    "badge": (person(badge="VISITOR\nJANE DOE"), "JANE", "person", PERSON),
    "badge of a word": (person(badge="WINTER"), "WINTER", "person", PERSON),
    "badge alone": (sign("MY NAME IS\nMARK"), "MARK", "badge", BOARD),
    "name on a shirt": (person("WALKER"), "WALKER", "person", PERSON),
    "name on a sign": (sign("MARK BAKER"), "BAKER", "sign", BOARD),
    "web address": (sign("www.example.com", 40), "example.com", "sign", BOARD),
    "e-mail address": (sign("mail@example.com", 40), "@example", "sign", BOARD),
    "document": (page("MEDICAL REPORT"), "MEDICAL", "sign", (0, 0, 600, 800)),
    "screen": (sign("SECRET PLAN"), "SECRET", "laptop", BOARD),
}


@pytest.mark.parametrize("case", PRIVATE)
def test_private_text_is_legible_but_never_copied_out(reader, ocr, case):
    image, legible, label, box = PRIVATE[case]
    assert legible in " ".join(line.text for line in ocr.read(read_photo(image)))
    assert answers(reader, image, label, box) == []
    if label not in ("plaque", "laptop"):  # which the picture alone does not show
        assert answers(reader, image) == []


@given(st.sampled_from(["road closed", "open"]), st.text("0123456789@/:_#", min_size=1), st.integers(0, 11))
def test_words_with_a_digit_or_an_address_mark_are_refused(words, mark, at):
    def read(text):
        return _words([Line(text, 1.0, (0.2, 0.2, 0.8, 0.4), 40)])

    assert read(words.upper()) == words
    assert read(words[:at] + mark + words[at:]) is None


def test_a_large_photo_is_read_in_more_detail(reader, asker, ocr, examples):
    photo = Image.open(examples / "cat.jpg").resize((5120, 3840))
    photo.paste(sign("DANGER", 48).crop(BOARD), (2000, 600))
    usual, sharp = (ocr.read(read_photo(photo, at_least=each.photo_size)) for each in (asker, reader))
    assert [line.text for line in sharp] == ["DANGER"] != [line.text for line in usual]


@pytest.mark.parametrize("size", [(1, 1), (3, 20), (9000, 2), (300, 300)])
def test_an_empty_picture_of_any_shape_has_no_text(reader, size):
    assert answers(reader, Image.new("RGB", size, "white")) == []


def test_threads_read_their_own_photos(ocr):
    words = ["DANGER", "DETOUR", "OPEN", "EXIT"]
    photos = [read_photo(sign(word).resize((400 + 60 * n, 400))) for n, word in enumerate(words)]
    with ThreadPoolExecutor(4) as pool:
        assert [lines[0].text for lines in pool.map(ocr.read, photos)] == words


def test_without_read_there_is_no_such_category(asker):
    row = asker.ask(sign("ROAD\nCLOSED"), 20)
    assert TEXT not in {*asker.categories, *row.categories, *(each.category for each in row.questions)}
    assert "read" not in row.meta.settings
    with pytest.raises(cgvqg.UsageError, match="needs cgvqg ask --read"):
        asker.ask(sign("OPEN"), categories=[TEXT])


def test_reading_opens_no_connection(monkeypatch):
    tried = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **_: tried.append(args))
    monkeypatch.setattr(socket.socket, "connect", lambda *args: tried.append(args))
    assert Ocr().read(read_photo(sign("OPEN")))[0].text == "OPEN"
    monkeypatch.setitem(ocr_module.MODELS, "Rec", "lost.onnx")
    with pytest.raises(cgvqg.CgvqgError, match=r"lost\.onnx: no such file"):
        Ocr()
    assert tried == []


def test_the_extra_is_named_when_it_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with pytest.raises(cgvqg.CgvqgError, match="needs the 'read' extra"):
        cgvqg.load(read=True)


def test_a_model_that_cannot_word_text_is_refused(tmp_path):
    file = shutil.copytree(BUNDLED, tmp_path / "model") / "config.json"
    config = json.loads(file.read_text("utf-8"))
    aspects = config["vocabulary"]["aspects"]
    aspects["other"] = aspects.pop("lettering")
    file.write_text(json.dumps(config), "utf-8")
    with pytest.raises(cgvqg.UsageError, match="--read needs a model"):
        cgvqg.load(file.parent, read=True)


def test_the_command_reads_and_does_not_resume_without(tmp_path):
    sign("ROAD\nCLOSED").save(tmp_path / "sign.png")
    command = [sys.executable, "-m", "cgvqg", "ask", "sign.png", "-o", "rows.jsonl"]
    subprocess.run([*command, "--read", "--category", TEXT], cwd=tmp_path, check=True)
    row = json.loads((tmp_path / "rows.jsonl").read_text("utf-8"))
    assert [each["answer"]["text"] for each in row["questions"]] == ["road closed"]
    other = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert other.returncode and "read" in other.stderr
