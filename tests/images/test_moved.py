"""Result rows and data sets find moved photos by the same rules."""

import pytest

from cgvqg.datasets.finder import NameMatcher, NoPhoto
from cgvqg.errors import PhotoError
from cgvqg.images.moved import MovedPhotos
from cgvqg.results.photos import PhotoFinder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "new/a").mkdir(parents=True)
    for name in ("new/1.jpg", "new/a/1.jpg", "outside.jpg"):
        (tmp_path / name).touch()
    return tmp_path / "new"


@pytest.fixture(params=["rows", "data sets"])
def find(request, folder):
    return (PhotoFinder(folder) if request.param == "rows" else NameMatcher([], MovedPhotos(folder))).find


def test_the_longest_ending_wins(find, folder):
    assert [find("/gone/a/1.jpg"), find("/gone/1.jpg")] == [folder / "a/1.jpg", folder / "1.jpg"]


def test_one_file_stands_for_one_photo(find, folder):
    assert find("C:\\gone\\b\\1.jpg") == find("C:/gone/b/1.jpg") == folder / "1.jpg"
    with pytest.raises(PhotoError, match=r"could be this photo or C:/gone/b/1\.jpg"):
        find("C:/gone/c/1.jpg")


def test_an_ending_stays_inside_the_folder(folder):
    assert NameMatcher([], MovedPhotos(folder)).find("/gone/../outside.jpg") is NoPhoto.MISSING
    with pytest.raises(PhotoError, match="no such photo"):
        PhotoFinder(folder).find("/gone/../outside.jpg")
