"""How soon the page of a long paper opens. Given a FILE.png, this draws the README's picture instead."""

import os
import statistics
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import evoproof
from benchmarks.browser import launched

LINKS = 500
RUNS = 5
# The frame after the next one has been painted.
PAINTED = (
    "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"
)


def _example() -> str:
    return files("evoproof.cli").joinpath("descent.tex").read_text(encoding="utf-8")


def _reviewed(text: str, folder: Path) -> tuple[Path, int]:
    """The page, and the number of its links."""
    (folder / "descent.tex").write_text(text, encoding="utf-8")
    review = evoproof.review(folder / "descent.tex", out=folder, jobs=1)
    assert review.page
    return review.page, len(review.links)


def _long_paper() -> str:
    """The example paper with its results over and over."""
    head, start, rest = _example().partition(r"\begin{lemma}")
    results, end, _ = (start + rest).partition(r"\end{document}")
    copies = -(-LINKS // 8)
    return head + "".join(results.replace(r"\label{", rf"\label{{{n}-") for n in range(copies)) + end


def measure() -> str:
    with tempfile.TemporaryDirectory() as folder:
        path, links = _reviewed(_long_paper(), Path(folder))
        opening, working, choosing = [], [], []
        with launched() as browser:
            for _ in range(RUNS):
                page = browser.new_page(viewport={"width": 1500, "height": 1000})
                session = page.context.new_cdp_session(page)
                session.send("Performance.enable")
                page.goto(path.as_uri())
                opening.append(page.evaluate(PAINTED) / 1000)
                metrics = session.send("Performance.getMetrics")["metrics"]
                working += [metric["value"] for metric in metrics if metric["name"] == "ProcessTime"]
                start = page.evaluate("performance.now()")
                page.keyboard.press("k")
                choosing.append((page.evaluate(PAINTED) - start) / 1000)
                page.close()
            version = browser.version
        megabytes = path.stat().st_size / 1e6
    rows = [
        f"| {name} | {statistics.median(times):.2f} s | {max(times):.2f} s |"
        for name, times in (
            ("From the request to the painted page", opening),
            ("The renderer's processor time until then", working),
            ("Going to the last link", choosing),
        )
    ]
    return "\n".join(
        [
            "## The page of a review",
            "",
            f"The example paper's results, repeated to {links} links, make a page of {megabytes:.1f} MB. "
            f"It was opened {RUNS} times in headless Chromium {version.partition('.')[0]}, "
            f"at a load average of {os.getloadavg()[0]:.1f}.",
            "",
            "| | Median | Longest |",
            "|---|---|---|",
            *rows,
        ]
    )


def draw(picture: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, _ = _reviewed(_example(), Path(folder))
        with launched() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 810})
            page.goto(path.as_uri())
            page.keyboard.press("n")
            page.evaluate("scrollTo(0, document.querySelector('.theorem').offsetTop - 10)")
            page.screenshot(path=picture)


if __name__ == "__main__":
    if sys.argv[1:]:
        draw(Path(sys.argv[1]))
    else:
        print(measure())
