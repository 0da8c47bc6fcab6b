"""Edits of questions and of the scene, in headless Chromium, as they reach the results file."""

import json
import re

import pytest
from playwright.sync_api import expect
from web.support import Model, question, read_rows, row, saved, texts, things, unmarked, write_rows

DOGS = {
    "objects": things("dog", "cat", "cat", "hot dog"),
    "questions": [
        question("What color is the dog's tail?", "color", [0], "red"),
        question("Which animal is on the left?", "object_recognition", [0], "dog", options=["cow", "dog"]),
        question("Is there a dog beside the hot dog?", "positional_reasoning", [0, 3], "yes"),
        question("How many dogs are there?", "counting", [0], "1"),
        question("How many cats are there?", "counting", [1, 2], "2", options=["2", "1", "4"]),
        question("Is there an ox?", "object_presence", [], "no", options=["yes", "no"]),
    ],
}


@pytest.fixture
def page(visit, serve_file, results, request):
    if scene := getattr(request, "param", None):
        write_rows(results, [row(results.with_name("0.jpg"), **scene)])
    return visit(serve_file(results))


@pytest.fixture
def model(page):
    return Model(page)


@pytest.fixture
def in_file(page, results):
    def read(field="questions"):
        saved(page)
        return unmarked(read_rows(results)[0][field])

    return read


def retype(field, text):
    field.fill(text)
    field.press("Enter")


def test_asking_more_adds_nothing_that_was_dropped_in_other_words(page, model):
    page.keyboard.press("1")
    model.more = [
        question("What color is this cup?", "color", [0]),
        question("Which color does the cup have?", "color", [0], aspect="color"),
        *(question(f"Is the cup {word}?", "attribute", [0]) for word in ("full", "clean", "hot", "new")),
    ]
    page.locator(".chip").first.click()
    expect(page.locator(".question")).to_have_count(7)
    assert texts(page)[4:] == ["Is the cup full?", "Is the cup clean?", "Is the cup hot?"]
    page.locator(".chip").first.click()
    expect(page.locator(".text").last).to_have_value("Is the cup new?")


def test_new_words_are_linked_to_what_they_name(page, in_file):
    for text, objects in (
        ("What is the spoon made of?", [2]),
        ("Is it morning?", []),
        ("Are the cups on the table?", [0, 1]),
    ):
        retype(page.locator(".text").nth(1), text)
        assert (in_file()[1]["objects"], in_file()[1]["answer"]) == (objects, None)


def test_a_typo_keeps_the_answer_and_other_words_do_not(page, in_file):
    text, first = page.locator(".text").first, in_file()[0]
    retype(text, "What colour is the cup?")
    assert in_file()[0] == {**first, "text": "What colour is the cup?"}
    for other in ("What color is the cap?", "What shape is the cup?"):
        retype(text, other)
        assert [in_file()[0][name] for name in ("answer", "options", "aspect")] == [None, [], None]
    page.get_by_role("button", name="Keep “red”").click()
    assert (in_file()[0]["answer"], in_file()[0]["options"]) == (first["answer"], first["options"])


def test_typing_replaces_an_answer_that_has_just_arrived(page, model, in_file):
    model.answers["What color is the saucer?"] = "red"
    page.locator("#answers").check()
    retype(page.locator(".text").nth(1), "What color is the saucer?")
    expect(page.locator(".answer").nth(1)).to_have_value("red")
    page.keyboard.type("black")
    assert in_file()[1]["answer"] == {"text": "black", "confidence": 1}


def test_undoing_new_words_takes_their_category_and_answer_too(page, model, in_file):
    before = in_file()
    model.answers["How many tables are there?"] = "1"
    page.locator("#answers").check()
    retype(page.locator(".text").nth(1), "How many tables are there?")
    expect(page.locator(".answer").nth(1)).to_have_value("1")
    expect(page.locator(".kind").nth(1)).to_have_value("counting")
    page.keyboard.press("Escape")
    page.keyboard.press("u")
    assert in_file() == before


def test_a_switch_and_the_list_agree(page, in_file):
    switch = page.locator("#categories li[title='color'] input")
    switch.uncheck()
    retype(page.get_by_label("Your own question"), "What color is the spoon?")
    expect(switch).to_be_checked()
    expect(page.locator(".question.dropped .text")).to_have_value("What color is the cup?")
    assert [each["text"] for each in in_file() if each["category"] == "color"] == ["What color is the spoon?"]


def test_an_own_question_stays_with_its_photo_and_can_be_deleted(page, results):
    before, field = read_rows(results), page.get_by_label("Your own question")
    field.fill("Is the")
    page.locator("#next").click()
    expect(field).to_have_value("")
    page.locator("#back").click()
    expect(field).to_have_value("Is the")
    field.press("Enter")
    page.get_by_role("button", name="Delete this question").click()
    saved(page)
    assert read_rows(results) == before


def test_options_and_level_are_edited_and_follow_the_answer(page, in_file):
    first = page.locator(".question").first
    assert texts(first, ".option:visible") == ["blue", "white", ""]
    first.locator(".option").nth(0).fill("")
    first.locator(".option").nth(2).press_sequentially("reddish")
    first.locator(".level").select_option("hard")
    assert (in_file()[0]["options"], in_file()[0]["level"]) == (["white", "red", "reddish"], "hard")
    first.locator(".answer").fill("")
    assert in_file()[0]["options"] == []
    page.keyboard.type("whitesmoke")
    assert in_file()[0]["options"] == ["white", "whitesmoke", "reddish"]


def outline(questions):
    return [(each["text"], each["answer"] and each["answer"]["text"], each["objects"]) for each in questions]


@pytest.mark.parametrize("page", [DOGS], indirect=True)
def test_one_rename_mends_every_question_and_one_undo_takes_it_back(page, model, in_file):
    model.more = [question("Is there an ox in the photo?", "object_presence", [0], "yes")]
    page.locator("#correct").click()
    page.get_by_label("Name of dog").select_text()
    page.keyboard.type("ox\n")
    expect(page.locator(".answer").last).to_have_value("yes")
    assert outline(in_file()) == [
        ("What color is the ox's tail?", "red", [0]),
        ("Which animal is on the left?", "ox", [0]),
        ("Is there an ox beside the hot dog?", "yes", [0, 3]),
        ("How many oxen are there?", "1", [0]),
        ("How many cats are there?", "2", [1, 2]),
        ("Is there an ox in the photo?", "yes", [0]),
    ]
    assert in_file()[1]["options"] == ["cow", "ox"]
    assert json.loads(model.asked[-1]["objects"]) == in_file("objects")
    assert in_file("objects")[0] == {**DOGS["objects"][0], "label": "ox", "score": 1}
    page.keyboard.press("u")
    assert (in_file(), in_file("objects")) == (DOGS["questions"], DOGS["objects"])


@pytest.mark.parametrize("page", [DOGS], indirect=True)
def test_counts_and_links_follow_boxes_that_go_and_come(page, model, in_file):
    page.locator("#correct").click()
    page.get_by_label("Remove the box of dog").click()
    page.get_by_label("Remove the box of cat 1").click()
    assert outline(in_file()) == [("How many cats are there?", "1", [0]), ("Is there an ox?", "no", [])]

    model.more = [question("Is the cat on the right asleep?", "activity_recognition", [2], "no")]
    frame = page.locator("#figure img").bounding_box()
    page.mouse.move(frame["x"] + frame["width"] * 0.5, frame["y"] + frame["height"] * 0.6)
    page.mouse.down()
    page.mouse.move(frame["x"] + frame["width"] + 30, frame["y"] + frame["height"] * 0.8, steps=4)
    page.mouse.up()
    page.keyboard.type("cat\n")
    expect(page.locator(".text").last).to_have_value("Is the cat on the right asleep?")
    assert in_file("objects")[2] == {"label": "cat", "score": 1, "box": [100, 90, 200, 120]}
    assert outline(in_file())[::2] == [
        ("How many cats are there?", "2", [0, 2]),
        ("Is the cat on the right asleep?", "no", [2]),
    ]


@pytest.mark.parametrize(("name", "called"), [("table", "table"), ("Oak  desk (old)", "Oak desk (old)")])
def test_a_thing_is_mended_under_its_short_name(page, in_file, name, called):
    page.locator("#correct").click()
    retype(page.get_by_label("Name of dining table"), name)
    assert outline(in_file())[1] == (f"What is the {called} made of?", "wood", [1])


def test_typos_are_told_from_changes_of_meaning(page):
    pairs = {
        ("Wht color is teh cup", "What color is teh cup?"): True,
        ("Hwo many cups are there?", "How many cups are there?"): True,
        ("Is this a cup?", "Is that a cup in the photo?"): True,
        ("What is on the cup?", "What is in the cup?"): False,
        ("Is the lamp on?", "Is the lamp off?"): False,
        ("Is it full?", "Isn't it full?"): False,
        ("Are there 2 cups?", "Are there 3 cups?"): False,
        ("Is the cup safe?", "Is the cup unsafe?"): False,
        ("Is it male?", "Is it female?"): False,
        ("Is the cup left of it?", "Is the cup right of it?"): False,
    }
    script = """async pairs => {
        const { isTypo } = await import("./page/js/words.js");
        return pairs.map((pair) => isTypo(...pair));
    }"""
    assert dict(zip(pairs, page.evaluate(script, list(map(list, pairs))), strict=True)) == pairs


def test_renaming_a_thing_with_the_real_model(visit, serve_file, asker, examples, tmp_path):
    asked = asker.ask(examples / "cat.jpg", 5).to_dict()
    asked["questions"].insert(
        0, question("What animal is this?", "object_recognition", [0], "cat", aspect="name")
    )
    path = write_rows(tmp_path / "cat.jsonl", [asked])
    page = visit(serve_file(path))
    page.locator("#correct").click()
    with page.expect_response("**/ask") as reply:
        retype(page.get_by_label("Name of cat"), "fox")
    assert [each["label"] for each in reply.value.json()["objects"]] == ["fox"]
    page.wait_for_function("() => [...document.querySelectorAll('.answer')].some((x) => x.value === 'fox')")
    saved(page)
    (after,) = unmarked(read_rows(path))
    assert after["objects"] == [{**asked["objects"][0], "label": "fox", "score": 1}]
    (naming,) = [each for each in after["questions"] if each["aspect"] == "name"]
    assert naming["answer"]["text"] == "fox" and naming.get("options", []).count("fox") == bool(
        naming.get("options")
    )
    assert not any(re.search(r"\bcats?\b", each["text"]) for each in after["questions"] if each["objects"])
