"""CSV, TSV and tables separated by spaces."""

import csv
import re
from collections import Counter
from contextlib import suppress
from itertools import chain

from coursekit.datasets.reading import bulk, limits
from coursekit.datasets.reading.decoding import decode, lines_of
from coursekit.datasets.reading.layout import find_table
from coursekit.datasets.reading.profile import is_value
from coursekit.datasets.reading.table import NumberedRows, Table, build_grid, sample
from coursekit.datasets.reading.wording import open_quote, quote, separator_advice
from coursekit.language import say, sentences

# Where several fit, the first wins: commas and spaces also occur inside numbers and names.
_SEPARATORS = "\t;|,， "
_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)
_WORD = re.compile(r""""((?:[^"]|"")*)"(?!\S)|'([^']*)'(?!\S)|(\S+)""")
# Most programs that write tabs quote nothing, so a mark that encloses no cell is text: "tall.
_TAB_QUOTE = re.compile(
    r"""(?<![^\t\n])(?:("(?:(?:[^"\t]|"")*+|(?:[^"\n]|"")*+)"(?![^\t\n]))|"[^\t\n]*)"""
)
_IN_SINGLE_QUOTES = re.compile(r"'([^']*)'")
# What the cells still hold after a split at the wrong separator. The last is the end of "1,5 2 a".
_LEFTOVERS = [";", "\t", r"\|", "，", ",(?! )", r"^\d+ +\S+ "]
_MARKUP = re.compile(r"""\s*(?:<[?!]|<(?:html|table)\b|\[\s*[\[{]|\{\s*["\\])""", re.IGNORECASE)


def read_delimited(
    text: str, target: str | int | None, header: list[int] | None, notes: list[str]
) -> Table:
    if _MARKUP.match(text):
        raise ValueError(say("This looks like JSON, HTML or XML. Save the table as CSV."))
    hint = _HINT.match(text)
    separator, text = _separator(text, _SEPARATORS)
    notes.insert(0, _separator_note(separator))

    def table(rows: NumberedRows, notes: list[str]) -> Table:
        found = find_table(build_grid(rows), target, header, notes)
        if len(found.names) == 1:
            raise _no_table()
        if not hint:
            _check_split(found)
        found.separator, found.decimal_mark = separator, "." if separator == "," else None
        return found

    if separator == " ":
        return table(_aligned_rows(text), notes)
    limits.check_cells(text.count(separator))
    if separator == "\t" and "\t\t" in text and _is_lined_up(text):
        text = re.sub("\t+", "\t", text)
        notes.append(say("Several tabs in a row were read as one, since they line up the columns."))
    if "'" in text and any(before + "'" in text for before in (separator, "\n", separator + " ")):
        return table(_without_single_quotes(_rows(text, separator), notes), notes)
    start, stop = text.find("\n", bulk.END_LETTERS) + 1, text.rfind("\n", 0, -bulk.END_LETTERS) + 1
    skipped = text.count("\n", start, stop) if start else 0
    if skipped > bulk.MIN_LINES and separator.isascii():
        first, remarks = text.count("\n", 0, start) + 1, list[str]()
        with suppress(ValueError):  # reading row by row will name the line at fault
            tail = _rows(text[stop:], separator, first + skipped)
            ends = table(chain(_rows(text[:start], separator), tail), remarks)
            if whole := bulk.with_middle(ends, text[start:stop], first, skipped):
                notes += remarks
                return whole
    return table(_rows(text, separator), notes)


def text_rows(raw: bytes) -> list[list[str]]:
    """Every row of a CSV or TSV file, such as a class list, with its cells as text."""
    separator, text = _separator(decode(raw, None, []), "\t;,")
    return [row for _, row in _rows(text.lstrip("\n"), separator)]


def _separator(text: str, choices: str) -> tuple[str, str]:
    """The mark that a first line names, or the first to cut most lines alike; and the rest."""
    if hint := _HINT.match(text):
        return hint[1], text[hint.end() :]
    # csv.Sniffer gives up on a single column, on full-width commas and on a few uneven lines.
    # A space counts half, since a date or a full name puts one in every line.
    fits = {mark: _usual_width(text, mark)[1] / (1 + (mark == " ")) for mark in choices}
    return next(mark for mark in choices if fits[mark] >= 0.8 * max(fits.values())), text


def _usual_width(text: str, separator: str) -> tuple[int, int]:
    """The commonest number of cells, above one, in the first lines; and how many have it."""
    head = re.sub(r'"[^"]*"', "x", text[:100_000]).split("\n")[:150]
    widths = (len(line.split(None if separator == " " else separator)) for line in head)
    return [*Counter(width for width in widths if width > 1).most_common(1), (1, 0)][0]


def _no_table() -> ValueError:
    cause = say(
        "No table was found: the lines hold a single cell each, or differ in their separators. A "
        "spreadsheet's Text to Columns can split them."
    )
    return ValueError(sentences(cause, separator_advice()))


def _check_split(table: Table) -> None:
    """Refuse a table whose first or last column holds another separator from top to bottom."""
    for name in table.names[0], table.names[-1]:
        cells = sample(table.column(name), 30) + ([] if name in table.unnamed else [name])
        unsplit = any(all(re.search(mark, cell) for cell in cells) for mark in _LEFTOVERS)
        if unsplit and not all(map(is_value, cells)):
            sentence = (
                "The lines hold two kinds of separator, which leaves cells such as {cell} on line "
                "{line}. Remove any separators that are stray."
            )
            cause = say(sentence, cell=quote(cells[0]), line=table.lines[0])
            raise ValueError(sentences(cause, separator_advice()))


def _separator_note(separator: str) -> str:
    return {
        "\t": say("The file is a table whose cells are separated by tabs."),
        ";": say("The file is a table whose cells are separated by semicolons."),
        ",": say("The file is a table whose cells are separated by commas."),
        " ": say("The file is a table whose cells are separated by spaces."),
    }.get(
        separator, say("The file is a table whose cells are separated by {mark!r}.", mark=separator)
    )


def _words(line: str) -> list[str]:
    if '"' not in line and "'" not in line:
        return line.split()
    return ["".join(groups).replace('""', '"') for groups in _WORD.findall(line)]


def _is_lined_up(text: str) -> bool:
    """Whether the lines differ in their tabs, yet all have the same number of values."""
    lines = [line.rstrip() for line in lines_of(text) if "\t" in line.strip()]
    values = (len(list(filter(None, line.split("\t")))) for line in lines)
    return len({line.count("\t") for line in lines}) > 1 and len(set(values)) == 1


def _aligned_rows(text: str) -> NumberedRows:
    width = _usual_width(text, " ")[0]
    for number, line in enumerate(lines_of(text), start=1):
        row = _words(line)
        # Where wider gaps separate the columns, a single space can be part of a name.
        if len(row) > width and len(wide := re.split(r"\s{2,}|\t", line.strip())) == width:
            row = wide
        yield number, row


def _rows(text: str, separator: str, first: int = 1) -> NumberedRows:
    """Rows with their first line."""
    if '" ' in text:  # the parser allows spaces before a quoted cell, but not after it
        gap = re.escape(separator)
        cell = rf'(?:^|(?<={gap})) *("(?:[^"]|"")*+") *(?={gap}|$)'
        text = re.sub(cell, r"\1", text, flags=re.MULTILINE)
    if separator == "\t" and '"' in text:
        text = _TAB_QUOTE.sub(lambda cell: cell[1] or '"' + cell[0].replace('"', '""') + '"', text)
    reader = csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = first
    try:
        for row in reader:
            yield line, row
            line = first + reader.line_num
    except csv.Error:
        raise open_quote(line) from None


def _without_single_quotes(rows: NumberedRows, notes: list[str]) -> NumberedRows:
    """The parser must not take these for its own: '90s would swallow the lines up to boys'."""
    changed = False
    for line, row in rows:
        for index, cell in enumerate(row):
            if "'" in cell and (quoted := _IN_SINGLE_QUOTES.fullmatch(cell.strip())):
                row[index], changed = quoted[1], True
        yield line, row
    if changed:
        notes.append(say("Single quotation marks round a cell were removed."))
