"""Adding photos to the page, and leaving with them, in headless Chromium."""

import csv
import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect
from web.support import (
    Model,
    download,
    photo,
    question,
    read_rows,
    row,
    running,
    texts,
    unmarked,
    upload,
    write_rows,
)

from cgvqg.datasets import read_dataset
from cgvqg.exports import export
from cgvqg.results.reader import read_results

MARKUP = '<img src=x onerror="alert(1)"> Où est le café?'


def test_upload_edit_reload_download(page, model, examples, tmp_path):
    upload(page, examples / "coffee.jpg")
    first, dropped, *others = texts(page)
    page.locator(".keep").nth(1).uncheck()
    page.get_by_label("Your own question").fill("How many spoons are there?")
    page.keyboard.press("Enter")
    expect(page.locator(".kind").last).to_have_value("counting")
    page.locator(".answer").first.fill("espresso")
    page.locator(".text").first.fill(MARKUP)
    page.reload()  # with the caret still in the field

    expect(page.locator(".text").first).to_have_value(MARKUP)
    expect(page.locator(".keep").nth(1)).not_to_be_checked()
    expect(page.locator("#figure img")).to_have_js_property("naturalWidth", 600)
    curated = download(page, "jsonl", tmp_path / "curated.jsonl")
    (example,) = read_dataset(curated, images=examples)
    assert example.photo == examples / "coffee.jpg"
    assert [question.text for question in example.questions] == [
        MARKUP,
        *others,
        "How many spoons are there?",
    ]
    assert example.questions[0].answer == "espresso"
    assert first != MARKUP and dropped not in curated.read_text()

    with zipfile.ZipFile(download(page, "anki", tmp_path / "deck.apkg")) as deck:
        assert len(json.loads(deck.read("media"))) == 1


def test_keyboard_lights_objects_asks_more_and_switches_categories(page, model):
    page.get_by_role("button", name="Example: a cup of coffee").press("Enter")
    expect(page.locator(".question")).to_have_count(4)
    model.more = [question("What is the cup made of?", "attribute", [0])]
    page.locator(".chip").first.press("Enter")
    expect(page.locator("#toast")).to_have_text("Added 1 question.")
    page.locator(".keep").last.focus()
    page.keyboard.press("Tab")
    expect(page.locator(".box.lit")).to_have_text("cup")
    page.locator("#remove").focus()
    expect(page.locator(".box.lit")).to_have_count(0)
    page.locator(".question").last.hover()
    expect(page.locator(".box.lit")).to_have_text("cup")

    everything = texts(page)
    switch = page.locator("#categories li[title='color'] input")
    switch.press("Space")
    assert texts(page) == everything[1:]
    switch.press("Space")
    assert texts(page) == everything

    model.more = [question("How many cups are there?", "counting", [0])]
    page.locator("#level").select_option("hard")
    page.locator("#categories li[title='counting'] input").press("Space")
    expect(page.locator(".text").last).to_have_value("How many cups are there?")
    assert (model.asked[-1]["category"], model.asked[-1]["level"]) == ("counting", "hard")


def test_the_real_models_ask_and_answer(page, examples):
    upload(page, examples / "cat.jpg")
    assert texts(page)
    page.get_by_label("Your own question").fill("Is there a cat in this photo?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer").last).to_have_value("yes")


@pytest.mark.parametrize("suffix", ["jpg", "tiff", "heic"])
def test_turned_photos_show_upright_under_their_boxes(page, examples, tmp_path, suffix):
    upright = Image.open(examples / "coffee.jpg")
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    if suffix == "heic":  # made in the same way with pillow-heif, which has an encoder
        shutil.copy(Path(__file__).with_name("coffee-turned.heic"), tmp_path / "turned.heic")
    else:
        upright.rotate(90, expand=True).save(tmp_path / f"turned.{suffix}", exif=exif)
    with page.expect_response("**/api/ask") as asked:
        upload(page, tmp_path / f"turned.{suffix}")
    expect(page.locator("#figure img")).to_have_js_property("naturalWidth", 600)

    shown = Image.open(io.BytesIO(page.locator("#figure img").screenshot())).convert("RGB")
    difference = np.asarray(shown.resize((30, 20)), float) - np.asarray(upright.resize((30, 20)), float)
    assert np.abs(difference).mean() < 15
    frame, box = page.locator("#figure img").bounding_box(), page.locator(".box").first.bounding_box()
    left, top = box["x"] - frame["x"], box["y"] - frame["y"]
    drawn = np.array([left, top, left + box["width"], top + box["height"]]) * 600 / frame["width"]
    assert drawn == pytest.approx(asked.value.json()["objects"][0]["box"], abs=1.5)


def test_drop_and_paste_on_a_phone_with_a_bad_file(page, model, tmp_path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate(
        """async (name) => {
            const example = async (name) => (await fetch(`examples/${name}.jpg`)).blob();
            const [cat, coffee] = [await example("cat"), await example("coffee")];
            const [dataTransfer, clipboardData] = [new DataTransfer(), new DataTransfer()];
            dataTransfer.items.add(new File(["no photo"], name));
            dataTransfer.items.add(new File([cat], "image.png"));
            clipboardData.items.add(new File([coffee], "image.png"));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
            document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        MARKUP,
    )
    expect(page.locator("#strip .ready")).to_have_count(2)
    page.locator("#strip .failed").click()
    expect(page.locator("#failure")).to_contain_text("not an image")
    expect(page.locator("#photo-name")).to_have_text(MARKUP)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#photo-name")).to_have_text("image.png")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    with zipfile.ZipFile(download(page, "jsonl-photos", tmp_path / "all.zip")) as archive:
        archive.extractall(tmp_path)
    photos = [example.photo.name for example in read_dataset(tmp_path / "questions/questions.jsonl")]
    assert photos == ["image.jpg", "image (2).jpg"]

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove all").click()
    page.reload()
    expect(page.locator("#welcome")).to_be_visible()


def test_a_busy_server_is_waited_for(page, model, examples):
    page.route(
        "**/api/preview", lambda route: route.fulfill(status=503, headers={"Retry-After": "1"}), times=1
    )
    upload(page, examples / "cat.jpg")
    expect(page.locator("#strip .ready")).to_have_count(1)


def test_a_reload_goes_on_with_the_browsers_own_copy(page, model, examples, tmp_path):
    cat = Path(shutil.copy(examples / "cat.jpg", tmp_path))
    page.route("**/api/preview", lambda route: None, times=1)
    with page.expect_request("**/api/preview"):
        page.locator("#files").set_input_files(cat)
    cat.unlink()
    page.reload()
    expect(page.locator("#strip .ready")).to_have_count(1)


def test_photos_kept_by_the_first_release_still_open(page, tmp_path):
    old = row(tmp_path / "a.jpg")
    marks = [
        {"kept": False},
        {"text": "Who is that?"},
        {"hidden": True},
        {"ownAnswer": True, "text": "Well?"},
    ]
    questions = [
        {**each, "id": f"q{number}", "original": each["text"], "kept": True, "hidden": False, **mark}
        for number, (each, mark) in enumerate(zip(old.pop("questions"), marks, strict=True))
    ]
    saved = {
        "id": "1",
        "name": "a.jpg",
        "row": old,
        "error": None,
        "hasPreview": False,
        "questions": questions,
    }
    page.evaluate("saved => localStorage.setItem('cgvqg-photo/1', JSON.stringify(saved))", saved)
    page.reload()
    curated = json.loads(download(page, "jsonl", tmp_path / "curated.jsonl").read_text())
    assert curated["questions"] == [
        question("Who is that?", "attribute", [1]),
        question("Well?", "object_presence", [], "no"),
    ]


def test_the_printed_address_carries_the_token(browser, engine):
    with running(engine, token="a-token-for-this-test") as url, browser.new_context() as context:
        page = context.new_page()
        page.goto(url)
        expect(page.locator("#unreachable")).to_contain_text("token")
        page.goto(f"{url}/#token=a-token-for-this-test")
        expect(page.locator("#welcome")).to_be_visible()
        assert "token" not in page.url


@pytest.mark.parametrize(("status", "attempts"), [(424, 2), (502, 1)])
def test_only_a_failed_answerer_turns_answers_off_for_later_photos(page, model, examples, status, attempts):
    page.evaluate(
        """status => {
          const real = fetch;
          window.attempts = 0;
          window.fetch = async (url, options) => {
            if (url !== "api/ask" || options.body.get("answers") !== "true") return real(url, options);
            window.attempts++;
            return Response.json({ detail: "flagged" }, { status });
          };
        }""",
        status,
    )
    for count, name in enumerate(("cat.jpg", "coffee.jpg"), 1):
        upload(page, examples / name)
        expect(page.locator("#strip li:not(.waiting)")).to_have_count(count)
        expect(page.locator("#strip .waiting")).to_have_count(0)
    assert texts(page)
    assert page.evaluate("attempts") == attempts


def test_two_photos_of_one_name_each_keep_their_rows(page, model, tmp_path):
    originals = [photo(tmp_path / folder / "IMG_0001.jpg") for folder in ("giraffe", "cows")]
    upload(page, *originals)
    for original in originals:
        page.locator(".answer").first.fill(original.parent.name)
        page.locator("#next").click()
    for to in ("jsonl", "csv"):
        with zipfile.ZipFile(download(page, to, tmp_path / "both.zip")) as archive:
            archive.extractall(tmp_path / to)
    folder = tmp_path / "jsonl/questions"
    rows = folder / "questions.jsonl"
    export(lambda: read_results(rows), "csv", tmp_path / "exported.csv", source=rows)
    for table in (tmp_path / "exported.csv", tmp_path / "csv/questions/questions.csv"):
        lines = csv.DictReader(table.read_text("utf-8-sig").splitlines())
        shown = {line["answer"]: Image.open(table.parent / line["image"]).tobytes() for line in lines}
        assert all(shown[each.parent.name] == Image.open(each).tobytes() for each in originals)


def test_one_photo_is_added_once(page, model, tmp_path):
    first = photo(tmp_path / "a.jpg")
    upload(page, first, Path(shutil.copy(first, tmp_path / "b.jpg")))
    expect(page.locator("#strip li")).to_have_count(1)
    upload(page, first)
    expect(page.locator("#toast")).to_contain_text("already added")
    assert len(read_rows(download(page, "jsonl", tmp_path / "curated.jsonl"))) == 1


def test_a_double_click_removes_one_photo_and_can_be_undone(page, model, tmp_path):
    upload(page, *(photo(tmp_path / f"{name}.jpg") for name in "abc"))
    page.locator("#remove").dblclick()
    expect(page.locator("#strip li")).to_have_count(2)
    page.locator("#toast").get_by_role("button", name="Undo").click()
    expect(page.locator("#photo-name")).to_have_text("a.jpg")
    with zipfile.ZipFile(download(page, "jsonl-photos", tmp_path / "all.zip")) as archive:
        assert sum(name.endswith(".jpg") for name in archive.namelist()) == 3


@pytest.mark.parametrize("token", [None, "the-second-servers"])
def test_the_page_waits_for_a_stopped_server_and_goes_on(visit, engine, tmp_path, token):
    with running(engine) as url:
        page = visit(url)
        model = Model(page)
        upload(page, photo(tmp_path / "first.jpg"))
    page.locator("#files").set_input_files([photo(tmp_path / f"{number}.jpg") for number in range(6)])
    expect(page.locator("#trouble")).to_contain_text("does not answer")
    page.locator("#strip button").first.click()
    model.answers["How many spoons are there?"] = "1"
    page.get_by_label("Your own question").fill("How many spoons are there?")
    page.keyboard.press("Enter")
    with running(engine, int(url.rpartition(":")[2]), token=token):
        if token:
            expect(page.locator("#trouble")).to_contain_text("token")
            page.goto(f"{url}/#token={token}")
        expect(page.locator("#strip .ready")).to_have_count(7)
        expect(page.locator(".kind").last).to_have_value("counting")
        expect(page.locator(".answer").last).to_have_value("1")
        expect(page.locator("#trouble")).to_be_empty()


def test_switching_answers_on_fills_the_empty_ones(page, model, tmp_path):
    page.evaluate("localStorage.setItem('cgvqg-answers', 'off')")
    upload(page, photo(tmp_path / "a.jpg"), photo(tmp_path / "b.jpg"))
    assert [fields["answers"] for fields in model.asked] == ["facts", "facts"]
    model.answers = {"What is the spoon for?": "stirring", "What color is the cup?": "green"}
    page.locator("#answers").check()
    for _ in range(2):
        expect(page.locator(".answer").nth(2)).to_have_value("stirring")
        assert texts(page, ".answer") == ["red", "wood", "stirring", "no"]
        page.locator("#next").click()


def test_the_download_dialog_follows_the_photos_and_names_what_is_missing(page, model, tmp_path):
    held = []
    page.route("**/api/preview", lambda route: held.append(route), times=1)
    (tmp_path / "bad.jpg").write_text("no photo")
    with page.expect_request("**/api/preview"):
        page.locator("#files").set_input_files(photo(tmp_path / "zoo.jpg"))
    page.locator("#files").set_input_files(tmp_path / "bad.jpg")
    page.get_by_role("button", name="Download").click()
    note = page.locator("#download-note")
    expect(note).to_have_text("Nothing to save. 1 failed photo will be left out. 1 photo not ready yet.")
    held[0].continue_()
    expect(note).to_contain_text("4 questions about 1 photo. 1 question without an answer will not be in")
    with page.expect_download() as started:
        page.locator("#save").click()
    assert started.value.suggested_filename == "zoo-worksheet.html"


def test_a_download_can_fail_be_cancelled_and_be_replaced(page, model, tmp_path):
    upload(page, photo(tmp_path / "a.jpg"))
    page.get_by_role("button", name="Download").click()
    page.route("**/api/export", lambda route: route.abort(), times=1)
    page.locator("#save").click()
    expect(page.locator("#download-error")).to_contain_text("The server does not answer")

    page.route("**/api/export", lambda route: None, times=2)
    for stop in (page.locator("#cancel"), page.locator("input[value='csv']")):
        with page.expect_request("**/api/export"):
            page.locator("#save").click()
        with page.expect_event("requestfailed"):
            stop.click()
        expect(page.locator("#save")).to_have_text("Save file")
    with page.expect_download() as started:
        page.locator("#save").click()
    assert started.value.suggested_filename == "a-spreadsheet.csv"


@pytest.mark.parametrize(
    ("reason", "said"), [("It is a document.", "It is a document."), (None, "may be blank")]
)
def test_a_photo_without_questions_says_why(page, model, tmp_path, reason, said):
    model.first = {"objects": [], "questions": [], "reason": reason}
    upload(page, photo(tmp_path / "blank.jpg"))
    expect(page.locator("#none")).to_contain_text(said)
    expect(page.locator("#none")).not_to_contain_text("Switch on")


def test_an_oversized_file_keeps_its_cause(visit, engine):
    with running(engine) as url:
        page = visit(url)
        upload(page, {"name": "big.jpg", "mimeType": "image/jpeg", "buffer": bytes(2**20 + 1)})
        page.reload()
        expect(page.locator("#failure")).to_contain_text("over the limit of 1 MB")
        expect(page.locator("#retry")).to_be_hidden()


def test_a_phone_shows_progress_failures_and_errors(page, model, tmp_path):
    page.set_viewport_size({"width": 390, "height": 664})
    (tmp_path / "bad.jpg").write_text("no photo")
    upload(page, *(photo(tmp_path / f"{number}.jpg") for number in range(8)), tmp_path / "bad.jpg")
    expect(page.locator("#progress")).to_be_in_viewport(ratio=1)
    expect(page.locator("#failed")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="1 failed").click()
    expect(page.locator("#failure p")).to_be_in_viewport(ratio=1)
    page.route("**/api/export", lambda route: route.abort())
    page.get_by_role("button", name="Download").click()
    page.locator("#save").click()
    expect(page.locator("#download-error")).not_to_be_empty()
    expect(page.locator("#download-error")).to_be_in_viewport(ratio=1)


def test_large_text_overflows_nothing(page, model, tmp_path):
    upload(page, photo(tmp_path / "a.jpg"))
    page.locator("#correct").click()
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    for width in (390, 800, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        clipped = """() => {
            const right = (node) => node.getBoundingClientRect().right;
            return [...document.querySelectorAll(".top *, .card *")]
                .filter((node) => right(node) > right(node.closest(".top, .card")) + 1)
                .map((node) => node.outerHTML.slice(0, 80));
        }"""
        assert page.evaluate(clipped) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("digests", [True, False])
def test_rows_come_in_with_their_photos_and_again_as_the_pages_zip(page, visit, address, tmp_path, digests):
    rows = [row(tmp_path / f"{name}.jpg", owner={"id": 2**63 + 1}) for name in "ab"]
    rows = rows if digests else [{**each, "digest": None} for each in rows]
    upload(page, write_rows(tmp_path / "rows.jsonl", rows), tmp_path / "b.jpg")
    expect(page.locator("#unseen")).to_contain_text("Add the photo")
    upload(page, tmp_path / "a.jpg")
    expect(page.locator("#figure img")).to_have_js_property("naturalWidth", 200)
    page.locator("#accept").click()
    assert unmarked(read_rows(download(page, "jsonl", tmp_path / "same.jsonl"))) == rows

    other = visit(address)
    upload(other, download(page, "jsonl-photos", tmp_path / "all.zip"))
    expect(other.locator("#strip img[src]")).to_have_count(2)
    expect(other.locator("#reviewed")).to_have_text("1 of 2 reviewed")
    again = read_rows(download(other, "jsonl", tmp_path / "again.jsonl"))
    assert [(each["owner"], each["questions"]) for each in again] == [
        (each["owner"], each["questions"]) for each in rows
    ]


def test_rows_without_digests_take_no_photo_on_a_guess(page, tmp_path):
    rows = [row(tmp_path / folder / "1.jpg", digest=None) for folder in "ab"]
    upload(page, write_rows(tmp_path / "rows.jsonl", rows), tmp_path / "b/1.jpg")
    page.locator("#strip .failed").click()
    expect(page.locator("#failure")).to_contain_text("Several photos or rows are named 1.jpg")
    expect(page.locator("#strip img[src]")).to_have_count(0)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("rows.jsonl", "rows.jsonl, line 1: not a cgvqg row"), ("a.zip", "a.zip cannot be unpacked")],
)
def test_a_wrong_file_is_named(page, name, cause):
    page.locator("#files").set_input_files({"name": name, "mimeType": "text/plain", "buffer": b"text"})
    expect(page.locator("#toast")).to_contain_text(cause)
