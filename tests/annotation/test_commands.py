import json

import pytest

from geovr_core.errors import GeoVRError
from tests.annotation.libraries import KINDS, pictures
from tests.command_line import output_of


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Of pictures that no library holds, with a table in which 3 of each 10 are for testing."""
    folder, rows = tmp_path_factory.mktemp("files"), ["path,split,tags"]
    for kind in KINDS:
        for number, record in enumerate(pictures(kind, 10, seed=5)):
            (folder / f"{kind}{number}.jpg").write_bytes(record.content)
            rows.append(f"{kind}{number}.jpg,{'test' if number < 3 else 'train'},{kind} x{kind}")
    (folder / "labels.csv").write_text("\n".join(rows))
    return folder


def test_annotate_gives_words_look_alikes_and_regions(taught_library, folder):
    files = folder / "boat0.jpg", folder / "flower0.jpg"
    common = "--library", taught_library.store.folder, "--top", 3, "--concept", "boat"
    boat, flower = json.loads(output_of("annotate", *files, *common, "--json"))
    assert (boat["words"][0]["word"], flower["words"][0]["word"]) == ("boat", "flower")
    assert boat["words"][0]["confidence"] > 0.5 > boat["words"][1]["confidence"]
    assert ["boat" in photo["path"] for photo in boat["similar"]] == [True] * 3
    likeness = [region["similarity"] for region in boat["regions"]]
    assert likeness == sorted(likeness, reverse=True)
    assert likeness[-1] > flower["regions"][0]["similarity"]
    assert output_of("annotate", files[0], *common).startswith(f"{files[0]}: boat ")


@pytest.mark.parametrize(
    ("name", "cause"), [("no.jpg", "not a file"), ("labels.csv", "not a JPEG")]
)
def test_annotate_names_a_bad_file(tmp_path, folder, name, cause):
    with pytest.raises(GeoVRError, match=f"{name}.*{cause}"):
        output_of("annotate", folder / "cat0.jpg", folder / name, "--library", tmp_path)


def test_search_lists_and_saves(taught_library, copy_of):
    library = copy_of(taught_library)
    common = "search", "cat", "--library", library.store.folder
    hits = json.loads(output_of(*common, "--untagged", "--limit", 2, "--json"))
    assert [(hit["path"][:12], hit["tagged"]) for hit in hits] == [("/holiday/cat", False)] * 2
    assert len(output_of(*common, "--limit", 7, "--save", "kitties").splitlines()) == 1 + 7
    assert library.store.concepts.get("kitties").photos == 7


@pytest.mark.parametrize(("features", "least_map"), [("dinov2", 0.99), ("hlac", 0.6)])
def test_evaluate_measures_the_test_rows(folder, features, least_map):
    found = json.loads(
        output_of("evaluate", folder / "labels.csv", "--features", features, "--json")
    )
    assert set(found) == {"precision", "recall", "f1", "words_recalled", "map", "words"}
    assert found["words_recalled"] == found["words"] == 6
    assert found["map"] > least_map


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("path,tags\ncat0.jpg,cat", "no split column"),
        ("path,split,tags\ncat0.jpg,dev,cat", "Row 2 has the split 'dev'"),
        ("path,split,tags\nno.jpg,train,cat", "Row 2 names 'no.jpg'"),
        ("path,split,tags\ncat0.jpg,train,cat\ncat1.jpg,train,cat", "one with test"),
        ("path,split,tags\ncat0.jpg,train,a\ncat1.jpg,train,a\ncat2.jpg,test,b", "No test row"),
    ],
)
def test_evaluate_names_what_is_wrong_with_a_table(folder, rows, cause):
    (folder / "bad.csv").write_text(rows)
    with pytest.raises(GeoVRError, match=cause):
        output_of("evaluate", folder / "bad.csv")


def test_annotate_needs_a_file(taught_library):
    with pytest.raises(GeoVRError, match="one or more image files"):
        taught_library.annotate([])
