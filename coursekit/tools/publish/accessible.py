"""Mend what the theme and the Markdown renderers write for the eye alone."""

import re

_THEME = {
    '<p class="caption" role="heading">': '<p class="caption" role="heading" aria-level="2">',
    '<aside class="sidebar-drawer">': '<aside class="sidebar-drawer" aria-label="Menu">',
    '<aside class="toc-drawer">': '<aside class="toc-drawer" aria-label="On this page">',
    '<summary aria-label="Toggle hidden content">': "<summary>",  # which hides its own words
}
_EMPTY_HEADING = re.compile(r"<th( [^>]*)?>\s*(?:<p></p>)?\s*</th>")
_FORMULA_AS_HEADING = re.compile(
    r'(<th(?: [^>]*)?>\s*(?:<p>)?)((?:<span [^>]*>)?\\\(([^<"]+?)\\\)(?:</span>)?)'
)


def mend_for_screen_readers(page: str) -> str:
    for written, mended in _THEME.items():
        page = page.replace(written, mended)
    # A browser takes no name for a column from MathML.
    page = _FORMULA_AS_HEADING.sub(r'\1<span role="math" aria-label="\3">\2</span>', page)
    return _EMPTY_HEADING.sub(r"<td\1></td>", page)
