"""The review's page, as a reader meets it."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

import evoproof
from benchmarks.browser import NO_BROWSER, browser_path, launched

pytestmark = pytest.mark.skipif(not browser_path(), reason=NO_BROWSER)

LOOK = """sign => {
    const mark = getComputedStyle(sign, "::after").content;
    return `${mark} ${getComputedStyle(sign).borderStyle}`;
}"""


@pytest.fixture
def opened():
    """Opens a paper's page. It must make no request and raise no error."""
    faults = []
    with ExitStack() as stack:

        def opened(paper):
            address = evoproof.review(paper, out="reports", seconds=0.5).page.resolve().as_uri()
            page = stack.enter_context(launched()).new_page(offline=True)
            page.on("request", lambda request: request.url == address or faults.append(request.url))
            page.on("console", lambda message: faults.append(message.text))
            page.on("pageerror", faults.append)
            page.goto(address)
            return page

        yield opened
    assert faults == []


def test_a_reader_finds_each_link_by_mouse_and_by_keyboard(paper, opened):
    page = opened(paper)
    signs, chosen = page.locator("article .sign"), page.locator("#chosen")
    statuses = [sign.get_attribute("title").partition(",")[0] for sign in signs.all()]
    assert statuses == ["given", "follows", "suspect", "conditional", "open", "unread"]
    assert len({sign.evaluate(LOOK) for sign in signs.all()}) == len(statuses)
    assert "write 2x for 3x" in page.locator(".card").inner_text()

    base, exponent = (part.bounding_box() for part in page.locator(".display msup >> nth=0 >> > *").all())
    assert (
        exponent["height"] < base["height"] * 1.5 and exponent["y"] < base["y"] and exponent["x"] > base["x"]
    )

    signs.nth(1).click()
    assert "a≥1" in chosen.locator("li").text_content() and "follows from" in chosen.inner_text()
    chosen.locator("li a").click()
    assert "be real" in page.locator(":target").inner_text()

    page.keyboard.press("n")
    assert "x = 1" in chosen.text_content() and "write 2x for 3x" in chosen.inner_text()
    page.keyboard.press("Escape")
    assert chosen.inner_text() == ""
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "follows if z" in chosen.text_content()
    page.keyboard.press("k")
    assert chosen.locator(".badge").inner_text() == "suspect"

    page.locator("nav .cells .open").click()
    assert "follows if f(u)≤g(v)" in chosen.text_content()
    page.reload()
    assert chosen.locator(".badge").inner_text() == "open"


def test_a_page_of_500_links_is_whole(write, opened):
    steps = (" < ".join(map(str, range(start, start + 11))) for start in range(0, 500, 10))
    page = opened(
        write("p.tex", "".join(rf"\begin{{proof}} So \[ {step} \] \end{{proof}}" for step in steps))
    )
    assert page.locator("article .sign.follows").count() == page.locator("nav .cells a").count() == 500
    page.keyboard.press("k")
    assert "499<500" in page.locator("#chosen").text_content()
    expect(page.locator("article .sign").last).to_be_in_viewport()


def test_the_papers_text_cannot_become_markup(write, opened):
    hostile = "</template></title></script><img src=x onerror=alert(1)><b id=chosen>"
    text = rf"""\title{{{hostile}}}\input{{{hostile}}}\section{{{hostile}}}
    \begin{{lemma}}[{hostile}]\label{{"{hostile}}} {hostile} \ref{{"{hostile}}} \cite{{{hostile}}}
    \end{{lemma}}
    \begin{{proof}} \[ \text{{{hostile}}} + x \le \href{{y}}{{z}} \tag{{{hostile}}} \]
    \[ ({hostile} \] \end{{proof}}"""
    page = opened(write('"><img src=x>.tex', text))
    for sign in page.locator(".sign").all():
        sign.click()
        assert page.locator("img, b").count() == 0
    assert page.locator("script").count() == page.locator("#chosen").count() == 1
    assert page.locator("h1").inner_text() == hostile
    assert hostile in page.locator(".theorem p").inner_text()
    assert hostile in page.locator(".display").first.text_content()
