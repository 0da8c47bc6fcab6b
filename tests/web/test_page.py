"""The page in headless Chromium, against the real server and models."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from cgvqg.datasets import read_dataset

expect.set_options(timeout=60_000)
MARKUP = '<img src=x onerror="alert(1)"> Où est le café?'


def upload(page, *files):
    page.locator("#files").set_input_files(files)
    expect(page.locator("#strip li")).not_to_have_count(0)
    expect(page.locator("#strip .waiting")).to_have_count(0)


def without_answers(page):
    page.evaluate("localStorage.setItem('cgvqg-answers', 'off')")


def texts(page):
    return page.locator(".question .text").evaluate_all("fields => fields.map(field => field.value)")


def download(page, to, path):
    page.get_by_role("button", name="Download").click()
    page.locator(f"input[value='{to}']").check()
    with page.expect_download() as started:
        page.get_by_role("button", name="Save file").click()
    started.value.save_as(path)
    return path


def test_upload_edit_reload_download(page, examples, tmp_path):
    without_answers(page)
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


def test_keyboard_lights_objects_asks_more_and_switches_categories(page, examples):
    without_answers(page)
    page.get_by_role("button", name="Example: a cup of coffee").press("Enter")
    expect(page.locator(".question")).not_to_have_count(0)
    before = texts(page)

    chip = page.locator(".chip").first
    chip.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Added")
    assert len(set(texts(page))) == len(texts(page)) > len(before)
    page.locator(".keep").last.focus()
    page.keyboard.press("Tab")
    expect(page.locator(".box.lit[data-object='0']")).to_be_visible()
    page.locator("#remove").focus()
    expect(page.locator(".box.lit")).to_have_count(0)
    page.locator(".question").last.hover()
    expect(page.locator(".box.lit[data-object='0']")).to_be_visible()

    category = page.locator(".kind").first.input_value()
    everything = texts(page)
    switch = page.locator(f"#categories li[title='{category}'] input")
    switch.press("Space")
    assert everything[0] not in texts(page)
    switch.press("Space")
    assert texts(page) == everything

    expect(page.locator("#categories .score")).to_have_count(11)
    with page.expect_response("**/api/ask") as asked:
        page.locator("#categories input:not(:checked)").first.press("Space")
    expect(page.locator("#busy")).to_be_hidden()
    assert len(texts(page)) == len(everything) + min(1, len(asked.value.json()["questions"]))


def test_answers_are_filled_in(page, examples):
    upload(page, examples / "cat.jpg")
    expect(page.locator(".answer").first).not_to_have_value("")
    page.get_by_label("Your own question").fill("Is there a cat in this photo?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer").last).to_have_value("yes")


def test_new_words_do_not_keep_the_old_answer(page, examples, tmp_path):
    upload(page, examples / "cat.jpg")
    text, answer = page.locator(".text").first, page.locator(".answer").first
    expect(answer).not_to_have_value("")
    asked, answered = text.input_value(), answer.input_value()
    page.locator("#answers").uncheck()
    text.fill("What is the cat's name?")
    row = json.loads(download(page, "jsonl", tmp_path / "curated.jsonl").read_text())
    assert (row["questions"][0]["answer"], answer.input_value()) == (None, "")
    text.fill(asked)
    expect(answer).to_have_value(answered)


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
    photo, box = page.locator("#figure img").bounding_box(), page.locator(".box").first.bounding_box()
    left, top = box["x"] - photo["x"], box["y"] - photo["y"]
    drawn = np.array([left, top, left + box["width"], top + box["height"]]) * 600 / photo["width"]
    assert drawn == pytest.approx(asked.value.json()["objects"][0]["box"], abs=1.5)


def test_drop_and_paste_on_a_phone_with_a_bad_file(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate(
        """async (name) => {
            const cat = await (await fetch("examples/cat.jpg")).blob();
            const [dataTransfer, clipboardData] = [new DataTransfer(), new DataTransfer()];
            dataTransfer.items.add(new File(["no photo"], name));
            dataTransfer.items.add(new File([cat], "image.png"));
            clipboardData.items.add(new File([cat], "image.png"));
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


def test_a_busy_or_stopped_server_loses_nothing(page, examples):
    page.route("**/api/ask", lambda route: route.abort(), times=1)
    upload(page, examples / "cat.jpg")
    expect(page.locator("#failure")).to_contain_text("does not answer")
    page.route("**/api/ask", lambda route: route.fulfill(status=503, headers={"Retry-After": "1"}), times=1)
    page.locator("#retry").click()
    expect(page.locator("#strip .ready")).to_have_count(1)


def test_a_reload_goes_on_with_the_browsers_own_copy(page, examples, tmp_path):
    photo = Path(shutil.copy(examples / "cat.jpg", tmp_path))
    page.route("**/api/ask", lambda route: route.abort(), times=1)
    upload(page, photo)
    photo.unlink()
    page.reload()
    expect(page.locator("#strip .ready")).to_have_count(1)


def test_the_printed_address_carries_the_token(browser, serve):
    with serve(CGVQG_TOKEN="a-token-for-this-test") as address, browser.new_context() as context:
        page = context.new_page()
        page.goto(address.partition("#")[0])
        expect(page.locator("#unreachable")).to_contain_text("token")
        page.goto(address)
        expect(page.locator("#welcome")).to_be_visible()
        assert "token" not in page.url


@pytest.mark.parametrize(("status", "attempts"), [(424, 2), (502, 1)])
def test_only_a_failed_answerer_turns_answers_off_for_later_photos(page, examples, status, attempts):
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
