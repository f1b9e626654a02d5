import pytest

from geovr_core.annotation.vocabulary import fold, is_word, label_matrix, shared_words


@pytest.mark.parametrize(
    "tag",
    ["geo:lat=35.1", "exif:model=x", "geotagged", "Canon EOS 5D Mark II", "nikond80", "D80", "400d",
     "iPhone 12", "50mm", "cameraphone", "Fuji X100", "2007", "2007-05-01", "IMG_1234", "!!"],
)  # fmt: skip
def test_machine_tags_cameras_and_numbers_are_no_words(tag):
    assert not is_word(fold(tag))


@pytest.mark.parametrize(
    "tag",
    ["house", "apple", "Fuji", "Mount Olympus", "canyon", "camera", "route66", "京都", "café"],
)
def test_everyday_words_stay(tag):
    assert is_word(fold(tag))


def test_spellings_meet():
    assert fold(" #Ｎew   YORK ") == "new york"
    assert fold("Cafe\u0301") == fold("CAFÉ")


def library(*groups):
    photos = [(set(words.split()), owner) for owner, words, count in groups for _ in range(count)]
    return zip(*photos, strict=True)


def test_a_word_needs_two_photographers_five_photos_and_five_without_it():
    photos = library(
        ("ann", "all house annsdog", 6), ("bo", "all house", 1), ("cy", "all tree few", 3),
        ("di", "all tree few", 1), ("ed", "all tree", 4),
    )  # fmt: skip
    assert shared_words(*photos) == ["tree", "house"]


@pytest.mark.parametrize("owner", ["me", None])
def test_a_personal_library_keeps_its_owners_words(owner):
    photos = library((owner, "cat", 9), (owner, "dog", 8), ("bo", "bos", 5), ("cy", "cys", 5))
    assert shared_words(*photos) == ["cat", "dog"]


def test_the_label_matrix_passes_over_other_words():
    found = label_matrix([{"b", "z"}, set(), ["a", "b", "a"]], ["a", "b"])
    assert found.toarray().tolist() == [[0, 1], [0, 0], [1, 1]]
