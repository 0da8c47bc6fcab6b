"""Filters, balancing, conversations, and the list of what was left out."""

import csv
import json
import random
from collections import Counter, defaultdict
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgvqg.errors import CgvqgError, UsageError
from cgvqg.exports import Selection, Style, export
from cgvqg.results.reader import read_results
from cgvqg.results.rows import Answer, Meta, Question, Result
from cgvqg.stats import describe


def asked(text, answer, confidence=0.9, category="color", **fields):
    return Question(text, category, 0.5, answer=answer and Answer(answer, confidence), **fields)


def row(image, *questions, **fields):
    return Result(str(image), 451, 300, Meta(1, "test", {}), {}, [], list(questions), **fields)


def kept(rows, folder, **selection):
    export(lambda: rows, "jsonl", folder / "out.jsonl", selection=Selection(**selection), force=True)
    return list(read_results(folder / "out.jsonl"))


def pairs(rows):
    return [(question.text, question.answer.text) for each in rows for question in each.questions]


MIXED = [
    row("a.jpg", asked("A?", "red", level="easy"), asked("B?", "2", 0.5, "counting", level="hard")),
    row("b.jpg", asked("C?", None, category="My own", level="easy")),
    row("blank.jpg", reason="The photo is blank."),
]


@pytest.mark.parametrize(
    ("selection", "texts"),
    [
        ({}, "A?B?C?"),
        ({"answered_only": True}, "A?B?"),
        ({"min_confidence": 0.9}, "A?"),
        ({"categories": ["Counting", "my-own"]}, "B?C?"),
        ({"categories": ["color,counting"], "levels": ["HARD"]}, "B?"),
    ],
)
def test_filters(tmp_path, selection, texts):
    assert "".join(q.text for each in kept(MIXED, tmp_path, **selection) for q in each.questions) == texts


def test_wrong_filters_are_explained(tmp_path):
    with pytest.raises(CgvqgError, match="category colour; there are color, counting, my_own"):
        kept(MIXED, tmp_path, categories=["colour"])
    for wrong in ({"levels": ["tough"]}, {"min_confidence": 90}, {"min_confidence": float("nan")}):
        with pytest.raises(UsageError):
            Selection(**wrong)
    with pytest.raises(UsageError, match="--brief is for llava, messages, and not for csv"):
        export(lambda: MIXED, "csv", tmp_path / "out", style=Style(brief=True))


def test_all_that_is_left_out_is_listed_and_an_old_list_goes(tmp_path):
    kept(MIXED, tmp_path, min_confidence=0.8)
    listing = tmp_path / "out.jsonl.left-out.csv"
    assert list(csv.reader(listing.read_text("utf-8-sig").splitlines()))[1:] == [
        ["a.jpg", "B?", "confidence under 0.8"],
        ["b.jpg", "C?", "no answer"],
        ["b.jpg", "", "all its questions were left out"],
        ["blank.jpg", "", "no questions: The photo is blank"],
    ]
    export(lambda: MIXED[:1], "jsonl", tmp_path / "out.jsonl")
    assert not listing.exists()
    listing.write_text("mine")
    with pytest.raises(UsageError, match="--force"):
        export(lambda: MIXED[:1], "jsonl", tmp_path / "out.jsonl")


def test_balance_keeps_the_surest_of_a_leading_answer(tmp_path):
    answers = [("yes", 0.6), ("yes", 0.9), ("Yes.", 0.8), ("yes", 0.7), ("no", 0.5)]
    rows = [row(n, asked("Is there a chair?", *answer)) for n, answer in enumerate(answers)]
    assert [each.image for each in kept(rows, tmp_path, balance=True)] == ["1", "2", "4"]


def test_balance_evens_out_rare_wordings_of_one_form(tmp_path):
    rows = [row(n, asked(f"Is there a thing{n}?", "yes" if n < 18 else "no")) for n in range(30)]
    assert Counter(answer for _, answer in pairs(kept(rows, tmp_path, balance=True))) == {"yes": 13, "no": 12}
    same = [row(n, asked(f"Is there a thing{n}?", "yes")) for n in range(30)]
    assert len(kept(same, tmp_path, balance=True)) == 20


@given(st.lists(st.tuples(st.integers(0, 9), st.sampled_from("aaabbc")), min_size=1, max_size=60))
def test_balance_leaves_nothing_guessable_and_drops_no_more_than_it_must(tmp_path_factory, given_pairs):
    rows = [row(n, asked(f"What is {wording}?", answer)) for n, (wording, answer) in enumerate(given_pairs)]
    left = kept(rows, tmp_path_factory.mktemp("balance"), balance=True)
    answers = defaultdict(Counter)
    for wording, answer in pairs(left):
        answers[wording][answer] += 1
    for counts in answers.values():
        first, second, *_ = [*sorted(counts.values(), reverse=True), 0]
        assert first <= second + 1
    assert describe(left).guessable == 0
    assert 100 * len(left) / len(rows) >= min(66.6, 100 - describe(rows).guessable)


def conversations(examples, folder, questions, **style):
    rows = [row(examples / "cat.jpg", *questions)]
    export(lambda: rows, "llava", folder / "out.json", style=Style(**style), force=True)
    samples = json.loads((folder / "out.json").read_text())
    assert len({sample["id"] for sample in samples}) == len(samples)
    return [[turn["value"].removeprefix("<image>\n") for turn in each["conversations"]] for each in samples]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("What animal is this?", "fox"), ("What color is the fox?", "red")),
        (("Are there any foxes?", "yes"), ("What is the fox's color?", "red")),
        (("How many people are there?", "1"), ("What is the person holding?", "a kite")),
        (("Is there a puppy in this picture?", "yes"), ("What are the puppies doing?", "sleeping")),
        (("What is on the table?", "a cup"), ("Is the cup empty?", "no")),
    ],
)
def test_a_question_comes_before_one_that_gives_it_away(examples, tmp_path, first, second):
    for order in ([first, second], [second, first]):
        assert conversations(examples, tmp_path, [asked(*pair) for pair in order]) == [[*first, *second]]


def test_questions_that_give_each_other_away_are_parted(examples, tmp_path):
    texts = [("What animal is this?", "cat"), ("Is there a cat?", "yes"), ("Is it raining?", "no")]
    for seed in range(6):
        random.Random(seed).shuffle(texts)
        found = conversations(examples, tmp_path, [asked(*pair) for pair in texts])
        assert sorted(len(turns) for turns in found) == [2, 4]
        assert not any("cat" in turns and "Is there a cat?" in turns for turns in found)


def test_one_aspect_of_one_thing_is_asked_once_in_a_conversation(make_row, examples, tmp_path):
    cat = make_row(examples / "cat.jpg", ("What color is it?", "brown"), ("Is it black?", "no"))
    cat = replace(cat, questions=[replace(question, aspect="color") for question in cat.questions])
    export(lambda: [cat], "messages", tmp_path / "out")
    assert len((tmp_path / "out/train/metadata.jsonl").read_text().splitlines()) == 2


def test_instructions(examples, tmp_path):
    questions = [asked("What color?", "red", options=["blue", "red"]), asked("Why?", "fun")]
    briefly = "\nAnswer the question using a single word or phrase."
    by_letter = "\nA. blue\nB. red\nAnswer with the option's letter from the given choices directly."
    assert conversations(examples, tmp_path, questions, brief=True) == [
        ["What color?" + briefly, "red", "Why?" + briefly, "fun"]
    ]
    assert conversations(examples, tmp_path, questions, multiple_choice=True) == [
        ["What color?" + by_letter, "B", "Why?" + briefly, "fun"]
    ]
