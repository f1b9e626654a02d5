from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from geovr_ui.budget import MOST_THUMBNAILS, Budget

groups = st.lists(st.lists(st.integers(0, 400), max_size=25), max_size=40)


def photo(number):
    return SimpleNamespace(id=number, service=("flickr", "commons", "local")[number % 3])


@given(groups)
def test_pages_hold_everything_in_order_and_each_fits(groups):
    pages = Budget().pages(groups, lambda group: map(photo, group))
    assert [group for page in pages for group in page] == groups
    for page in pages:
        shown = {number for group in page for number in group}
        assert len(shown) <= MOST_THUMBNAILS
        assert sum(number % 3 == 0 for number in shown) <= 30


def test_flickr_gets_thirty_and_its_notice():
    budget = Budget()
    assert not budget.notices
    taken = budget.take(map(photo, range(150)))
    assert sum(each.service == "flickr" for each in taken) == 30
    assert len(taken) == 130
    assert budget.admit(photo(0))
    assert "not endorsed" in budget.notices[0]
