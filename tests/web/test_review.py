"""Reviewing a results file in headless Chromium."""

import csv
import json
import subprocess
import sys

from playwright.sync_api import expect
from web.support import (
    SCENE,
    being_written,
    download,
    question,
    read_rows,
    row,
    running,
    saved,
    served,
    texts,
    unmarked,
    write_rows,
)

from cgvqg.web.review import Collection

CGVQG = [sys.executable, "-m", "cgvqg"]


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def test_from_ask_through_a_kill_and_another_browser_to_export(visit, serve_file, examples, tmp_path):
    results = tmp_path / "results.jsonl"
    subprocess.run(
        [*CGVQG, "ask", examples / "cat.jpg", examples / "coffee.jpg", "-n", "3", "-o", results], check=True
    )
    expected = read_rows(results)
    with served(results) as (address, server):
        page = visit(address)
        page.locator(".answer").nth(1).fill("my answer")
        press(page, ["Escape", "1", "a"])
        saved(page)
        server.kill()

    page = visit(serve_file(results))
    expect(page.locator("#reviewed")).to_have_text("1 of 2 reviewed")
    expect(page.locator("#photo-name")).to_have_attribute("title", expected[1]["image"])
    page.keyboard.press("b")
    assert texts(page) == [each["text"] for each in expected[0]["questions"]]
    expect(page.locator(".keep").first).not_to_be_checked()

    subprocess.run([*CGVQG, "export", results, "--to", "csv", "-o", tmp_path / "out.csv"], check=True)
    del expected[0]["questions"][0]
    expected[0]["questions"][0]["answer"] = {"text": "my answer"}
    wanted = [
        (r["image"], q["text"], (q["answer"] or {}).get("text", "")) for r in expected for q in r["questions"]
    ]
    for path in (tmp_path / "out.csv", download(page, "csv", tmp_path / "page.csv")):
        table = csv.DictReader(path.read_text("utf-8-sig").splitlines())
        assert [(line["image"], line["question"], line["answer"]) for line in table] == wanted


def test_one_key_a_photo_across_screenfuls(visit, serve_file, tmp_path):
    results = write_rows(tmp_path / "many.jsonl", [row(tmp_path / f"{number}.jpg") for number in range(45)])
    page = visit(serve_file(results))
    expect(page.locator("#strip li")).to_have_count(40)
    page.locator("#place").fill("37")
    press(page, ["Enter", *"aaaaaa", "b", "2", "3", "u"])
    expect(page.locator("#reviewed")).to_have_text("6 of 45 reviewed")
    expect(page.locator("#strip li")).to_have_count(5)
    saved(page)
    rows = read_rows(results)
    assert [number for number, each in enumerate(rows) if "cgvqg_review" in each] == list(range(36, 42))
    assert rows[41]["questions"] == [SCENE["questions"][number] for number in (0, 2, 3)]
    page.reload()
    expect(page.locator("#photo-name")).to_have_text("41.jpg")


def test_filters(visit, serve_file, tmp_path):
    def answered(confidence):
        return {"questions": [question("Is it day?", "scene_recognition", [], "yes", confidence)]}

    kinds = {
        "sure": answered(0.95),
        "open": {},
        "unsure": answered(0.4),
        "blank": {"questions": []},
        "lost": answered(1),
    }
    results = write_rows(
        tmp_path / "r.jsonl", [row(tmp_path / f"{name}.jpg", **kinds[name]) for name in kinds]
    )
    (tmp_path / "lost.jpg").unlink()
    page = visit(serve_file(results))
    page.keyboard.press("a")
    page.locator("#remove").click()
    saved(page)
    assert read_rows(results)[1]["questions"] == []

    def shows(show, *names):
        page.locator("#filter").select_option(show)
        expect(page.locator("#strip button")).to_have_count(len(names))
        for number, name in enumerate(names):
            expect(page.locator("#strip button").nth(number)).to_have_attribute(
                "title", str(tmp_path / f"{name}.jpg")
            )

    shows("removed", "open")
    page.get_by_role("button", name="Restore").click()
    saved(page)
    shows("unreviewed", "open", "unsure", "blank", "lost")
    shows("unanswered", "open")
    shows("unsure", "unsure", "open", "sure")
    shows("failed", "blank", "lost")
    page.locator("#next").click()
    expect(page.locator("#unseen")).to_contain_text("--images")


def test_unknown_fields_and_other_rows_survive(visit, serve_file, tmp_path):
    odd = {"id": 2**63 + 1, "kept": "ours", "review": [1.5, None]}
    first = row(tmp_path / "a.jpg", **odd)
    for each in (*first["questions"], *first["objects"], first["meta"], first["questions"][0]["answer"]):
        each.update(odd)
    other = json.dumps(row(tmp_path / "b.jpg", note="é"), ensure_ascii=False, separators=(" ,", ":")).encode()
    results = tmp_path / "results.jsonl"
    results.write_bytes(b"\xef\xbb\xbf" + json.dumps(first).encode() + b"\r\n\r\n" + other)
    page = visit(serve_file(results))
    page.locator(".answer").first.fill("blue")
    press(page, ["Escape", "2"])
    saved(page)
    page.reload()
    page.locator(".keep").nth(1).check()
    saved(page)
    first["questions"][0]["answer"].update(text="blue", confidence=1)
    edited, rest = results.read_bytes().split(b"\r\n\r\n")
    assert (unmarked(json.loads(edited)), rest) == (first, other)


def test_two_tabs_edit_one_photo(visit, serve_file, results):
    one = visit(url := serve_file(results))
    two = one.context.new_page()
    two.goto(url)
    expect(two.locator(".question")).to_have_count(4)
    two.route("**/rows?*", lambda route: None)  # so it does not hear of the other's edits
    one.locator(".answer").nth(2).fill("stirring")
    one.locator(".keep").nth(0).uncheck()
    saved(one)
    two.locator(".answer").nth(1).fill("oak")
    two.locator("#done").check()
    saved(two)
    assert [each["answer"]["text"] for each in read_rows(results)[0]["questions"]] == [
        "oak",
        "stirring",
        "no",
    ]
    expect(one.locator(".answer").nth(1)).to_have_value("oak")
    expect(one.locator("#done")).to_be_checked()


def test_edits_made_while_the_server_is_away_outlast_their_tabs(visit, engine, results):
    with running(engine, collection=Collection(results)) as url:
        one = visit(url)
        two = one.context.new_page()
        two.goto(url)
        expect(two.locator(".question")).to_have_count(4)
    for number, page in ((1, one), (2, two)):
        page.locator(".answer").nth(number).fill("mine")
        expect(page.locator("#trouble")).to_contain_text("does not answer")
        page.close()
    with running(engine, int(url.rpartition(":")[2]), collection=Collection(results)):
        page = one.context.new_page()
        page.goto(url)
        saved(page)
    assert [each["answer"]["text"] for each in read_rows(results)[0]["questions"]] == [
        "red",
        "mine",
        "mine",
        "no",
    ]


def test_a_file_is_reviewed_while_ask_writes_it(visit, serve_file, results):
    with being_written(results) as append:
        page = visit(serve_file(results))
        page.keyboard.press("1")
        expect(page.locator("#trouble")).to_contain_text("another program is writing")
        append(row(results.with_name("late.jpg")))
        expect(page.locator("#strip li")).to_have_count(4)
    expect(page.locator("#trouble")).to_be_empty()
    assert [len(each["questions"]) for each in read_rows(results)] == [3, 4, 4, 4]
