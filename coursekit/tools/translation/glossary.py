"""The glossary in another language. Its table of terms has a column for each language already."""

import re
import unicodedata
from collections.abc import Callable

from babel import Locale

_TERMS = "English"  # the first heading of the table of terms
_TABLE = re.compile(r"\|.*\n\|[-:| ]+$", re.MULTILINE)  # a heading, and the rule under it


def _blocks(text: str) -> list[str]:
    return text.strip().split("\n\n")


def _table(block: str) -> list[list[str]]:
    """The heading and the other rows of a table, without the rule between them."""
    heading, _, *rows = block.split("\n")
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in (heading, *rows)]


def passages(text: str) -> list[str]:
    found = []
    for block in _blocks(text):
        if _TABLE.match(block):
            heading, *rows = _table(block)
            first = heading.index("Meaning") if heading[0] == _TERMS else 0
            cells = [cell for row in rows for cell in row[first:]]
            found += [heading[0], *heading[first:], *cells]
        else:
            found.append(block)
    return [passage for passage in found if _has_words(passage)]


def _has_words(passage: str) -> bool:
    outside_formulas = passage.split("$")[::2]
    in_formulas = re.findall(r"\\text\{(.*?)\}", passage)
    return any(re.search("[a-z]{2}", text) for text in outside_formulas + in_formulas)


def _alphabetical(row: list[str]) -> str:
    """Terms in the Latin alphabet are sorted. Others keep the order of the English."""
    letters = unicodedata.normalize("NFD", row[0].casefold())
    return (
        letters.encode("ascii", "ignore").decode() if max(letters, default="") < "\u2e80" else "~"
    )


def translate_glossary(text: str, translate: Callable[[str], str], language: str) -> str:
    def table(block: str) -> str:
        heading, *rows = _table(block)
        is_terms = heading[0] == _TERMS and "Meaning" in heading
        if any(len(row) != len(heading) for row in rows):  # an instructor's own table
            return block
        names = [name.casefold() for name in heading]
        own = (Locale.parse(language).get_language_name() or "").casefold()
        kept, terms = list(range(len(heading))), 0
        if is_terms:
            kept = [names.index(own), 0] if own in names else [0]
            terms = len(kept)
            kept += range(heading.index("Meaning"), len(heading))
        rows = [[row[i] for i in kept] for row in rows]
        rows = [[*row[:terms], *map(translate, row[terms:])] for row in rows]
        if terms:
            rows.sort(key=_alphabetical)
        lines = [[translate(heading[i]) for i in kept], ["---"] * len(kept), *rows]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    return "\n\n".join(table(b) if _TABLE.match(b) else translate(b) for b in _blocks(text)) + "\n"
