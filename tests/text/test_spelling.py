import subprocess
import sys

import pytest

from cgvqg.datasets import read_dataset
from cgvqg.request import checked_request


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("Vet check", " VET-CHECK "),
        ("Vet check", "vet _ check"),
        ("Vet check", "vet__check"),
        ("Maß", "MASS"),
    ],
)
def test_data_and_requests_agree_on_what_is_one_category(examples, tmp_path, name, spelling):
    table = tmp_path / "questions.csv"
    table.write_text(f"image,question,category\ncat,Why?,{name}\ncat,How?,{spelling}\n", encoding="utf-8")
    (example,) = read_dataset(table, examples)
    assert [question.category for question in example.questions] == [name, name]
    assert checked_request(["color", name], None, [spelling], None, None).categories == [name]


def test_a_request_does_not_load_the_data_readers():
    check = "import sys, cgvqg.request; sys.exit('cgvqg.datasets' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
