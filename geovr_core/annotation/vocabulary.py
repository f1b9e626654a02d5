"""Which tags are words worth learning."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy import sparse

MOST_WORDS = 1000
FEWEST_PHOTOS = 5
_FEWEST_PHOTOGRAPHERS = 3

# Brands that are everyday words or places, such as apple and fuji, need a model's name.
_MAKERS = (
    "canon|nikon|nikkor|sony|pentax|panasonic|lumix|leica|fujifilm|finepix|kodak|minolta|konica|"
    "casio|ricoh|sigma|tamron|tokina|zeiss|zuiko|hasselblad|mamiya|samsung|nokia|huawei|xiaomi|"
    "gopro|dji|iphone|powershot|coolpix|cybershot|ixus|eos|dslr|slr|olympus"
)
_EQUIPMENT = re.compile(
    rf"(apple|canon|nikon|sony|panasonic|fuji|fujifilm|google|olympus|samsung|kodak|pentax|leica)?"
    rf"({_MAKERS}|(?<=.)(digital|camera|galaxy|pixel|alpha|lumia|dmc|dsc))"
    rf"(digital|camera|rebel|ography|ericsson|xti?|\w*\d\w*)*"
    r"|(digital)?rebelxti?|digitalrebel\w*|cameraphone|(fuji|dmc|dsc|img|iso|ef|efs)[a-z]{0,3}\d\w*"
    r"|[a-z]\d{1,4}[a-z]?|\d{1,4}d(mark\w+|mk\w+)?|\d+mm\w*"
)
_BOOKKEEPING = re.compile(
    r"geo(tag|tagged|coded|lat\w*|lon\w*)|uploaded\w*|instagramapp|squareformat|flickr\w*"
)
_MACHINE_TAG = re.compile(r"\w+:[\w ]+=|(geo|exif|camera|upcoming):")


def fold(word: str) -> str:
    """The spelling under which a tag, a concept and a query meet."""
    return " ".join(unicodedata.normalize("NFKC", word).casefold().strip().lstrip("#").split())


@lru_cache(maxsize=2**16)
def is_word(tag: str) -> bool:
    """False for a folded machine tag, camera name, number or date."""
    bare = re.sub(r"[\W_]", "", tag)[:40]
    return any(map(str.isalpha, bare)) and not (
        _MACHINE_TAG.match(tag) or _EQUIPMENT.fullmatch(bare) or _BOOKKEEPING.fullmatch(bare)
    )


def shared_words(photos: Sequence[Collection[str]], owners: Sequence[str | None]) -> list[str]:
    """The words that enough photos carry and enough lack, the most used first.

    A word of one photographer is left out, unless the photos are mostly that person's or there are
    hardly any others. Unknown photographers do not count against a word.
    """
    users: dict[str, set[str | None]] = defaultdict(set)
    for words, owner in zip(photos, owners, strict=True):
        for word in words:
            users[word].add(owner)
    taken = Counter(owner for words, owner in zip(photos, owners, strict=True) if words)
    tagged = taken.total()
    guests = {owner for owner, count in taken.items() if owner and 2 * count <= tagged}
    if len(taken) < _FEWEST_PHOTOGRAPHERS:
        guests = set()
    return [
        word
        for word, count in by_use(photos)
        if FEWEST_PHOTOS <= count <= tagged - FEWEST_PHOTOS
        and not (len(users[word]) == 1 and users[word] <= guests)
    ]


def by_use(photos: Sequence[Collection[str]]) -> list[tuple[str, int]]:
    counts = Counter(word for words in photos for word in words)
    return sorted(counts.items(), key=lambda counted: (-counted[1], counted[0]))


def label_matrix(photos: Sequence[Collection[str]], words: Sequence[str]) -> "sparse.csr_array":
    """Of shape (photos, words): 1 where the photo carries the word."""
    from scipy import sparse

    columns = {word: column for column, word in enumerate(words)}
    rows = [sorted({columns[word] for word in own if word in columns}) for own in photos]
    marked = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    ones = np.ones(len(marked), np.float32)
    return sparse.csr_array((ones, marked, starts), shape=(len(photos), len(words)))
