"""A headless browser, for the tests and the benchmark of the review's page."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

NO_BROWSER = "no browser was found; install Chromium or Chrome, or name it in EVOPROOF_BROWSER"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def browser_path() -> str | None:
    return os.environ.get("EVOPROOF_BROWSER") or next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def launched() -> Iterator[Browser]:
    if (path := browser_path()) is None:
        raise SystemExit(NO_BROWSER)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as browser:
        yield browser
