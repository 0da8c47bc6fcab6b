"""Reading `--names`. tests/vision/test_text_tower.py looks for the names in photos."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgvqg import CgvqgError, UsageError
from cgvqg.loading import _vocabulary
from cgvqg.scene.own_names import MAX_NAMES, label_name, with_names
from cgvqg.scene.vocabulary import bundled_vocabulary

BUNDLED = bundled_vocabulary()
CLEAN = "dunlin, bird\nRüppell's warbler, bird\nflange coupling\n"
EXPECTED = {"dunlin": "bird", "Rüppell's warbler": "bird", "flange coupling": "object"}


def added(vocabulary):
    return {name.word: name.kind.word for name in vocabulary.names if name not in BUNDLED.index}


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(", ", separator) for separator in (";", "\t", " | ", ": ", " - ", " \u2013 ")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", ",,\n,,\n\n"),
        CLEAN.replace(", bird", " (Birds)"),
        CLEAN.replace("flange ", "flange_"),
        f"sep=,\nName,Kind\n{CLEAN}",
        f"Seen on the shore,\n\nname,kind\n{CLEAN}",
        "id,Type,Label,note\n1,bird,dunlin,seen twice\n2,bird,Rüppell's warbler\n3,,flange coupling,rusty",
        f"# ours\n{CLEAN}Dunlin, bird\ndog\n",
        '"dunlin","bird"\n"Rüppell\'s warbler","bird"\n"flange coupling",""',
        "1. dunlin, bird\n2) Rüppell's warbler, bird\n- flange  coupling",
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    path = tmp_path / "names.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert added(_vocabulary(path)) == EXPECTED


def test_kinds():
    lines = ["mud duck", "brake shoe", "wader, bird", "dunlin, wader", "American lady, butterfly"]
    assert added(with_names(lines, "names")) == {
        "mud duck": "duck",
        "brake shoe": "object",
        "wader": "bird",
        "dunlin": "wader",
        "American lady": "butterfly",
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sanderling, brid", "the kind 'brid' is not known"),
        ("sanderling, knot, ruff", "expected one name"),
        ("x" * 81, "not a name of at most 80"),
        ("a\x1b[2J", "not a name"),
        ("kite, bird", "'kite' already names another sort of thing"),
        ("Ada, person", "people are never given"),
        ("nurse", "people are never given"),
        ("old woman", "people are never given"),
        ("woman, animal", "people are never given"),
    ],
)
def test_a_wrong_line_is_named(line, cause):
    with pytest.raises(UsageError, match=f"birds.txt, line 2: {cause}"):
        with_names(["dunlin, bird", line], "birds.txt")


def test_too_many_names_and_a_missing_or_empty_file(tmp_path):
    with pytest.raises(UsageError, match="the limit is 20,000"):
        with_names((f"part {number}" for number in range(MAX_NAMES + 1)), "names")
    with pytest.raises(UsageError, match="it holds no names"):
        with_names(["name,kind", "# none yet", ""], "names")
    (tmp_path / "empty.txt").touch()
    with pytest.raises(CgvqgError, match=r"empty\.txt: the file is empty"):
        _vocabulary(tmp_path / "empty.txt")
    with pytest.raises((CgvqgError, OSError), match=r"missing\.txt"):
        _vocabulary(tmp_path / "missing.txt")


@given(st.lists(st.text(max_size=12) | st.text('ab ,;(_-"', max_size=8), max_size=4))
def test_any_lines_give_names_or_a_message(lines):
    try:
        names = added(with_names(lines, "names"))
    except UsageError as error:
        assert str(error).startswith(("names, line ", "names: it holds no names"))
    else:
        assert all(word == word.strip() and word.isprintable() for word in names)


@given(st.text(max_size=12) | st.sampled_from(["sky", "kitchen", "text", "_"]))
def test_any_label_is_the_name_of_a_thing(label):
    name = label_name(label, BUNDLED)
    assert any(map(str.isalnum, name.word)) and not name.is_a("place", "stuff", "nothing")
