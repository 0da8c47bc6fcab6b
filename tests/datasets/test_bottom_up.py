import base64
from pathlib import Path

import numpy as np
import pytest

from cgvqg.datasets.bottom_up import COLUMNS, BottomUpFeatures
from cgvqg.datasets.examples import Example
from cgvqg.errors import CgvqgError

FEATURES = np.arange(16, dtype=np.float32).reshape(2, 8)


def row(name, count=2, encode=lambda array: base64.b64encode(array).decode()):
    ids, scores = encode(np.array([3, 5], np.int64)), encode(np.array([0.5, 0.25], np.float32))
    boxes = encode(np.array([[0, 0, 200, 100], [50, 25, 100, 50]], np.float32))
    return "\t".join([name, "100", "200", ids, scores, ids, scores, str(count), boxes, encode(FEATURES)])


def test_rows_are_found_by_id_name_or_example(tmp_path):
    first, second = tmp_path / "train.tsv", tmp_path / "val.tsv"
    first.write_text(
        "\r\n".join([COLUMNS.replace(" ", "\t"), row("COCO_val2014_000000000042"), "", row("7")])
    )
    second.write_text(row("shop", encode=lambda array: str(base64.b64encode(array))) + "\n")
    features = BottomUpFeatures(first, second)
    assert [found.image_id for found in features] == ["COCO_val2014_000000000042", "7", "shop"]
    assert "8" not in features and features.get("8") is None
    for image in ("42", "000007.jpg", Example("1", Path("/photos/shop.png"), None, [])):
        found = features.get(image)
        assert found.labels.tolist() == [3, 5] and found.scores.tolist() == [0.5, 0.25]
        assert found.boxes.tolist() == [[0, 0, 1, 1], [0.25, 0.25, 0.5, 0.5]]
        assert np.array_equal(found.features, FEATURES)


@pytest.mark.parametrize(
    "line", ["1\t2\t3", row("2", count=3), row("2")[:-7]], ids=["columns", "count", "cut"]
)
def test_a_damaged_row_is_reported_by_line(tmp_path, line):
    (tmp_path / "features.tsv").write_text(f"{row('1')}\n{line}\n")
    with pytest.raises(CgvqgError, match=r"features\.tsv, line 2"):
        list(BottomUpFeatures(tmp_path / "features.tsv"))


def test_the_original_six_columns_have_the_width_first(tmp_path):
    name, height, width, *_, count, boxes, features = row("42").split("\t")
    (path := tmp_path / "trainval_36.tsv").write_text(
        "\t".join([name, width, height, count, boxes, features]) + "\r\n"
    )
    (found,) = BottomUpFeatures(path)
    assert (found.width, found.height, found.labels.tolist(), found.scores.tolist()) == (
        200,
        100,
        [0, 0],
        [1, 1],
    )
    assert found.boxes.tolist() == [[0, 0, 1, 1], [0.25, 0.25, 0.5, 0.5]]
    assert np.array_equal(found.features, FEATURES)
