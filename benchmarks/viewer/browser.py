"""Debian's Chromium, without a window."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright


@contextmanager
def browser_page(**context) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_context(viewport={"width": 1440, "height": 860}, **context).new_page()
        browser.close()


def frames_drawn(page: Page) -> int:
    return int(page.get_attribute("#map", "data-drawn") or 0)
