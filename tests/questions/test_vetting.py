import shutil

import pytest

import cgvqg
from cgvqg.questions.checks.vetting import FILE
from cgvqg.questions.config import BUNDLED
from cgvqg.text.rewording import spelled_out


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED, tmp_path / "model")


def colors_asked(folder, examples):
    return {
        question.text for question in cgvqg.load(folder).ask(examples / "coffee.jpg", 9, ["color"]).questions
    }


def test_the_generator_keeps_to_the_list_and_without_one_is_free(folder, examples):
    (folder / FILE).write_text('["cup"]\n"what is the color of X" = ""\n')
    assert all(
        text.startswith("What is the color of th") and "cup" in text
        for text in colors_asked(folder, examples)
    )
    assert len(colors_asked(folder, examples)) == 1
    (folder / FILE).write_text('["cup"]\n"what is the color of X" = "-spoon"\n')
    assert colors_asked(folder, examples) == set()
    (folder / FILE).unlink()
    assert len(colors_asked(folder, examples)) > 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('["cup"\n', "line 1"),
        ('["cup"]\n"where is X" = "huge"', "unknown need 'huge'"),
        ('["cup"]\n"where (is X" = ""', "brackets"),
        ('["cup"]\n"where is) X" = ""', "brackets"),
        ('cup = "where is X"', "Expected"),
        ('["cup"]\n"where is X" = 3', "Expected"),
    ],
)
def test_a_damaged_list_is_named(folder, text, cause):
    (folder / FILE).write_text(text)
    with pytest.raises(cgvqg.CgvqgError, match=rf"vetted\.toml: .*{cause}"):
        cgvqg.load(folder)


def test_choices_are_spelled_out():
    assert spelled_out("(is (a|b)|c) d( e|)") == ["is a d e", "is a d", "is b d e", "is b d", "c d e", "c d"]
