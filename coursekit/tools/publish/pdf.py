"""Print pages to PDF in Chromium."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_PATIENCE_MS = 600_000
_WITHOUT = "Or leave out --pdf, open a deck with ?print-pdf after its address, and print that."


@contextmanager
def chromium_page(command: str, without: str) -> Iterator[Any]:
    """A Playwright page for `coursekit COMMAND --pdf`. `without` says how to do without one."""
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        raise ValueError(
            "--pdf needs Chromium and Playwright, and Playwright is not installed. Use "
            f'`python run.py {command} --pdf`, or `pip install -e ".[pdf]"`. {without}'
        ) from None
    with sync_playwright() as playwright:
        page = _launch(playwright.chromium, Error, without).new_page()
        page.set_default_timeout(_PATIENCE_MS)
        try:
            yield page
        except Error as error:
            raise ValueError(f"Chromium could not print {page.url}: {error}") from None


def print_decks(decks: Sequence[Path]) -> None:
    """Write a PDF beside each deck, one page a slide."""
    with chromium_page("slides", _WITHOUT) as page:
        for deck in decks:
            page.goto(f"{deck.resolve().as_uri()}?print-pdf")
            page.wait_for_selector("body[data-ready]", state="attached")
            page.pdf(
                path=deck.with_suffix(".pdf"), prefer_css_page_size=True, print_background=True
            )


def _launch(chromium: Any, failure: type[Exception], without: str) -> Any:
    on_path = [{"executable_path": path} for path in map(shutil.which, _PROGRAMS) if path]
    # Then Playwright's own download, and the browsers that macOS and Windows keep off the PATH.
    for where in [*on_path, {}, {"channel": "chrome"}, {"channel": "msedge"}]:
        with suppress(failure):
            return chromium.launch(**where)
    raise ValueError(
        "--pdf needs Chromium, Chrome or Edge, and none would start. Install one, or run "
        f"`playwright install chromium`. {without}"
    )
