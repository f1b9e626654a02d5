"""Nothing that the user does is lost while the server's answers are still on their way."""

import re

import pytest
from playwright.sync_api import expect

from tests.dashboard import nudge, query, settle, shows, visit

HOUSE = "house (drawn)"
CROSSING_MS = 400
"""For the server to act on a request. Where it takes longer, a test is only easier to pass."""


class Line:
    """The tab's connection, on which the answers can be held back."""

    def __init__(self, page):
        self.page, self.held = page, None
        page.route_web_socket(re.compile("_stcore/stream"), self.connect)

    def connect(self, browser):
        self.browser = browser
        browser.connect_to_server().on_message(self.answer)

    def answer(self, message):
        (self.browser.send if self.held is None else self.held.append)(message)

    def unanswered(self, *actions):
        self.held = []
        for action in actions:
            action()
            self.page.wait_for_timeout(CROSSING_MS)
        while self.held:
            self.browser.send(self.held.pop(0))
        self.held = None
        self.page.wait_for_timeout(CROSSING_MS)


@pytest.fixture
def line(page):
    return Line(page)


def click(page, name, role="button"):
    return page.get_by_role(role, name=name, exact=True).click


def ends_at(page, **parts):
    page.wait_for_function(
        """parts => Object.entries(parts)
            .every(([name, value]) => new URLSearchParams(location.search).get(name) === value)""",
        arg=parts,
    )
    settle(page)
    assert query(page) == {"word": HOUSE} | {name: part for name, part in parts.items() if part}


def test_two_clicks_both_count(page, line, sample_site):
    visit(page, sample_site)
    line.unanswered(click(page, "Distinctive"), page.get_by_role("button", name="World row").click)
    ends_at(page, distinctive="1", world="1")


def test_two_sliders_both_count(page, line, sample_site):
    visit(page, sample_site)
    line.unanswered(lambda: nudge(page, "Region radius"), lambda: nudge(page, "Top photos"))
    ends_at(page, radius="600", top="6")
    expect(page.get_by_test_id("stSliderThumbValue")).to_have_text(["600 km", "0.85", "6"])


def test_a_slider_goes_along_to_the_next_page(page, line, sample_site):
    visit(page, sample_site)
    line.unanswered(
        lambda: nudge(page, "Region radius"),
        click(page, "Compare", "link"),
        lambda: nudge(page, "Top photos"),
    )
    expect(page.locator(".gv-matrix")).to_be_visible()
    settle(page)
    assert query(page)["radius"] == "600"


def test_back_and_forward_move_the_sliders(page, line, sample_site):
    visit(page, sample_site)
    nudge(page, "Region radius")
    shows(page, "600 0.85 5 robust")
    line.unanswered(page.go_back, click(page, "Distinctive"))
    ends_at(page, radius=None, distinctive="1")
    sliders = page.get_by_test_id("stSliderThumbValue")
    expect(sliders).to_have_text(["500 km", "0.85", "5"])

    nudge(page, "Top photos")
    shows(page, "500 0.85 6 robust")
    page.go_back()
    expect(sliders).to_have_text(["500 km", "0.85", "5"])
    page.go_forward()
    expect(sliders).to_have_text(["500 km", "0.85", "6"])


def test_a_click_for_an_unknown_page_is_ignored(page, sample_site):
    visit(page, sample_site)
    page.evaluate("geovr.send({set: {}, page: 'nowhere'})")
    click(page, "Distinctive")()
    ends_at(page, distinctive="1")


def test_a_slider_keeps_the_keyboard(page, sample_site):
    visit(page, f"{sample_site}/?alpha=0.55")
    page.get_by_role("slider", name="Local or global look").focus()
    for alpha in ("0.56", "0.57", "0.58", "0.59"):
        page.keyboard.press("ArrowRight")
        ends_at(page, alpha=alpha)


def test_a_click_waits_for_the_script_that_hears_it(page, sample_site):
    waiting = []
    page.route("**/BidiComponent*.js", lambda route: waiting.append(route))
    with page.expect_request("**/BidiComponent*.js"):
        page.goto(sample_site)
    button = page.get_by_role("button", name="Distinctive")
    expect(button).to_have_css("pointer-events", "none")
    waiting[0].continue_()
    button.click()
    ends_at(page, distinctive="1")
