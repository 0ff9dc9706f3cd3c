"""CSV, TSV and tables separated by spaces."""

import csv
import io
import re
from contextlib import suppress
from itertools import chain, islice
from operator import methodcaller
from statistics import mode

import clevercsv

from coursekit.datasets.reading import bulk, limits
from coursekit.datasets.reading.decoding import lines_of
from coursekit.datasets.reading.layout import find_table
from coursekit.datasets.reading.table import NumberedRows, Table, build_grid

_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "vertical bars"}
_SEPARATORS |= {"，": "full-width commas", " ": "spaces"}
_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)
_WORD = re.compile(r""""((?:[^"]|"")*)"(?!\S)|'([^']*)'(?!\S)|(\S+)""")
# A whole row in quotation marks, or followed by empty cells that use the other separator.
_ONE_CELL = re.compile(
    r'^(?:"((?=.*[,;\t])(?:[^"\n]|"")++)"[,;]*+'
    r"|((?=[^;\n]*,)[^;\n]++(?=;)|(?=[^,\n]*;)[^,\n]++(?=,))(?:;++|,++))$",
    re.MULTILINE,
)
_MARKUP = re.compile(r"""\s*(?:<[?!]|<(?:html|table)\b|\[\s*[\[{]|\{\s*["\\])""", re.IGNORECASE)


def read_delimited(
    text: str, target: str | int | None, header: list[int] | None, notes: list[str]
) -> Table:
    if _MARKUP.match(text):
        raise ValueError("This looks like JSON, HTML or XML. Save the table as CSV.")
    head = _head(text)
    if sum(bool(_ONE_CELL.match(line)) for line in head) > 0.9 * len(head):
        notes.append("Each line had been saved as one cell of a spreadsheet, and was split again.")
        text = _ONE_CELL.sub(lambda cell: cell[2] or cell[1].replace('""', '"'), text)
    if hint := _HINT.match(text):
        separator, quote, text = hint[1], '"', text[hint.end() :]
    else:
        dialect = clevercsv.Sniffer().sniff("\n".join(_head(text)), delimiters=list(_SEPARATORS))
        if dialect is None or not dialect.delimiter:
            raise ValueError(
                "No table was found: most lines hold a single cell, or the separator is unclear. "
                "Separate cells by commas, semicolons, tabs or spaces, or name the separator in a "
                "first line such as sep=;."
            )
        separator, quote = dialect.delimiter, "'" if dialect.quotechar == "'" else '"'
    # Tabs are often written with no quoting at all, or repeated to line the columns up.
    if separator == "\t":
        tabs, gaps = ({len(re.findall(gap, line)) for line in head} for gap in ("\t", "\t+"))
        if len(tabs) > 1 == len(gaps):
            notes.append("Several tabs in a row were read as one.")
            text = re.sub("\t+", "\t", text)
        elif len(tabs) == 1 and any(line.count(quote) % 2 for line in head):
            quote = "\0"
    name = _SEPARATORS.get(separator, repr(separator))
    notes.insert(0, f"The file is a table whose cells are separated by {name}.")

    def table(rows: NumberedRows, notes: list[str]) -> Table:
        found = find_table(build_grid(rows), target, header, notes)
        found.separator, found.decimal_mark = separator, "." if separator == "," else None
        return found

    if separator == " ":
        return table(_aligned_rows(text), notes)
    limits.check_cells(text.count(separator))
    start, stop = text.find("\n", bulk.END_LETTERS) + 1, text.rfind("\n", 0, -bulk.END_LETTERS) + 1
    skipped = text.count("\n", start, stop) if start else 0
    if skipped > bulk.MIN_LINES and quote == '"' and separator.isascii():
        first, remarks = text.count("\n", 0, start) + 1, list[str]()
        with suppress(ValueError):  # reading row by row will name the line at fault
            tail = (
                (first + skipped + n - 1, row) for n, row in _rows(text[stop:], separator, quote)
            )
            ends = table(chain(_rows(text[:start], separator, quote), tail), remarks)
            if whole := bulk.with_middle(ends, text[start:stop], first):
                notes += remarks
                return whole
    return table(_rows(text, separator, quote), notes)


def _head(text: str) -> list[str]:
    """The first lines, without the comments and padding that say nothing of the separator."""
    lines = (line.strip(" \n") for line in lines_of(text[:100_000]) if line[0] != "#")
    return [re.sub(" +", " ", line) for line in islice(filter(None, lines), 60)]


def _words(line: str) -> list[str]:
    if '"' not in line and "'" not in line:
        return line.split()
    return ["".join(groups).replace('""', '"') for groups in _WORD.findall(line)]


def _aligned_rows(text: str) -> NumberedRows:
    width = mode([*(len(_words(line)) for line in _head(text)), 0])
    for number, line in enumerate(lines_of(text), start=1):
        row = _words(line)
        # Where wider gaps separate the columns, a single space can be part of a name.
        if len(row) > width and len(wide := re.split(r"\s{2,}|\t", line.strip())) == width:
            row = wide
        yield number, row


def _rows(text: str, separator: str, quote: str) -> NumberedRows:
    """Rows with their first line."""
    if quote not in text:
        return enumerate(
            map(methodcaller("split", separator), text.removesuffix("\n").split("\n")), start=1
        )
    return _quoted_rows(text, separator, quote)


def _quoted_rows(text: str, separator: str, quote: str) -> NumberedRows:
    if quote + " " in text:  # the parser allows spaces before a quoted cell, but not after it
        gap = re.escape(separator)
        cell = rf"(?:^|(?<={gap})) *({quote}(?:[^{quote}]|{quote}{quote})*+{quote}) *(?={gap}|$)"
        text = re.sub(cell, r"\1", text, flags=re.MULTILINE)
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a cell that is too long or " if "limit" in str(error) else ""
        raise ValueError(
            f"On line {line} there is {cause}a quotation mark that is not closed at the end of "
            "its cell. Close or remove it, and check that the file is not cut short."
        ) from None
