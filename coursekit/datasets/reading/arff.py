"""Weka's ARFF, and KEEL's .dat, which adds ranges, @inputs and @outputs to it."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from coursekit.datasets.reading import limits
from coursekit.datasets.reading.decoding import lines_of
from coursekit.datasets.reading.spelling import MISSING, fold
from coursekit.datasets.reading.table import NumberedRows, Table, build_grid, distinct_names
from coursekit.datasets.reading.wording import count, listing, on_lines, quote

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(.*)", re.DOTALL)
# KEEL leaves names with spaces unquoted.
_SPACED_ATTRIBUTE = re.compile(r"(.+?)\s*(\{.*|\b(?:real|integer|numeric)\b.*)", re.I | re.DOTALL)
_TYPE = re.compile(r"\{|(?:real|integer|numeric|string|date|relational)\b", re.IGNORECASE)
_QUOTED_CELL = re.compile(rf"(?<![^\s,])({_QUOTED})")
# Weka separates values by commas or spaces. KEEL allows spaces inside a value.
_WEKA_GAP, _KEEL_GAP = re.compile(r"\s*,\s*|\s+"), re.compile(r"\s*,\s*")
_ENTRY = re.compile(rf"\s*(\d{{1,18}})\s+((?:{_QUOTED})\s*|[^,]*)(?:,|$)")
_COMMENT = re.compile(rf"({_QUOTED})|(?<!\S)%.*")
_WEKA_COMMENT = re.compile(rf"({_QUOTED})|\s*%.*")
_WEIGHT = re.compile(r",\s*\{\s*[\d.]+\s*\}$")


def is_arff(text: str) -> bool:
    """Whether a declaration comes first, or after a few lines of title."""
    content = (line for line in map(str.strip, lines_of(text)) if line and line[0] not in "%#")
    declaration = re.compile(r"@(?:relation|attribute)(?![^\s'\"])", re.IGNORECASE)
    return any(map(declaration.match, islice(content, 20)))


def read_arff(text: str, notes: list[str]) -> Table:
    lines = _content(text)
    attributes, roles = _header(lines)
    ranges = any(kind.endswith("]") for _, kind in attributes)
    keel = roles or (ranges and text.startswith("@relation"))
    notes.insert(0, f"The file is in {'KEEL' if keel else 'ARFF'} format.")
    names = distinct_names([name for name, _ in attributes], notes)
    kinds = dict(zip(names, (kind for _, kind in attributes), strict=True))
    lists = {name: kind[1 : kind.rindex("}")] for name, kind in kinds.items() if kind[0] == "{"}
    categories = {
        name: _cells(listed.strip(), _KEEL_GAP if "," in listed else _WEKA_GAP)
        for name, listed in lists.items()
    }
    # Where the header has a space or a % in an unquoted value, so may the rows.
    bare = _QUOTED_CELL.sub("", ",".join(listed for listed in lists.values() if "," in listed))
    gap = _KEEL_GAP if re.search(r"[^\s,] +[^\s,]", bare) else _WEKA_GAP
    if "%" not in bare:
        lines = ((n, _WEKA_COMMENT.sub(r"\1", line) if "%" in line else line) for n, line in lines)
    numeric = {name for name, kind in kinds.items() if re.match("real|int|num", kind, re.I)}
    # A sparse row leaves out zeros, and the zero of a nominal attribute is its first value.
    zeros = [categories.get(name, ["0" if name in numeric else ""])[0] for name in names]
    limits.check_cells(len(names) * (text.count("\n{") or text.count("\n") - len(names)))
    grid = build_grid(_rows(lines, zeros, gap, notes))
    if len(grid.lines) == 0:
        raise ValueError("The file has no rows of data after @data.")

    columns = list(grid.cells.T)
    for name, column in zip(names, columns, strict=True):
        if name in categories:
            known = {fold(value) for value in categories[name]}
            if extra := sorted(v for v in set(column.tolist()) - MISSING if fold(v) not in known):
                notes.append(f"Column {quote(name)} holds {listing(extra)}, not in the header.")
    inputs, outputs = (_named(roles.get(role, ""), names, role) for role in ("input", "output"))
    if not outputs and len(rest := set(names) - set(inputs)) == 1:
        outputs = list(rest)
    return Table(
        names,
        columns,
        grid.lines,
        outputs=outputs,
        unused=set(names) - set(inputs) if inputs else set(),
        categories=categories,
        numeric=numeric,
        decimal_mark=".",
    )


def _content(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines_of(text), start=1):
        if "%" in line:
            line = _COMMENT.sub(r"\1", line)
        if line := line.strip():
            yield number, line


def _header(lines: Iterator[tuple[int, str]]) -> tuple[list[tuple[str, str]], dict[str, str]]:
    """Each attribute's name and type, and the text after @inputs and @outputs."""
    declarations: list[tuple[int, list[str]]] = []
    for number, line in lines:
        if re.match(r"@data\b", line, re.IGNORECASE):
            break
        if line.startswith("@"):
            declarations.append((number, [line]))
        elif declarations and not line.startswith("#"):
            declarations[-1][1].append(line)
    else:
        raise ValueError("The header has no @data line after it. The file may be cut short.")

    attributes, roles = [], {}
    for number, parts in declarations:
        keyword, rest = [*" ".join(parts).split(None, 1), ""][:2]
        keyword = keyword[1:].lower().removesuffix("s")
        if keyword in ("input", "output"):
            roles[keyword] = rest
        elif keyword == "attribute":
            attributes.append(_attribute(rest, number))
            limits.check_columns(len(attributes), number)
    if not attributes:
        raise ValueError("The header has no @attribute lines, so the columns are unknown.")
    return attributes, roles


def _attribute(text: str, line: int) -> tuple[str, str]:
    match = _ATTRIBUTE.match(text)
    if match is None or not _TYPE.match(match[2]):
        match = _SPACED_ATTRIBUTE.match(text)
    if match is None or (match[2].startswith("{") and "}" not in match[2]):
        raise ValueError(
            f"The attribute on line {line} needs a name and a type: numeric, string, date or a "
            "list of values in braces."
        )
    if match[2].lower().startswith("relational"):
        raise ValueError(
            f"The attribute on line {line} is relational: each row holds a table of its own. "
            "Flatten the data first."
        )
    return _unquote(match[1]), match[2]


def _named(text: str, names: list[str], role: str) -> list[str]:
    by_spelling = {fold(name): name for name in names} | {name: name for name in names}
    listed = [
        cell if cell in by_spelling else fold(cell) for cell in _cells(text, _KEEL_GAP) if cell
    ]
    if unknown := [cell for cell in listed if cell not in by_spelling]:
        raise ValueError(f"@{role}s lists {listing(unknown)}, but no attribute has that name.")
    return [by_spelling[cell] for cell in listed]


def _unquote(cell: str) -> str:
    cell = cell.strip()
    if len(cell) < 2 or cell[0] not in "'\"" or cell[-1] != cell[0]:
        return cell
    return re.sub(r"\\(.)", lambda m: " " if m[1] in "nrt" else m[1], cell[1:-1]).strip()


def _cells(text: str, gap: re.Pattern[str]) -> list[str]:
    """Split a dense row. ARFF has two quotation marks, and only a bare ? is a missing value."""
    parts = _QUOTED_CELL.split(text) if "'" in text or '"' in text else [text]
    parts[::2] = [re.sub(r"(?<![^,])\?(?![^,])", "", gap.sub(",", part)) for part in parts[::2]]
    parts[1::2] = ['"' + _unquote(part).replace('"', '""') + '"' for part in parts[1::2]]
    return next(csv.reader(["".join(parts)])) or [""]


def _rows(
    lines: Iterator[tuple[int, str]], zeros: list[str], gap: re.Pattern[str], notes: list[str]
) -> NumberedRows:
    weighted = []
    for number, line in lines:
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            weighted.append(number)
            line = line[: weight.start()].rstrip()
        if line.startswith("{"):
            yield number, _sparse_row(line, number, zeros)
            continue
        row = _cells(line, gap)
        if len(row) == len(zeros) + 1 and not row[-1]:
            row.pop()
        if len(row) != len(zeros):
            raise ValueError(
                f"On line {number} the row has {count(len(row), 'cell')}, but the header declares "
                f"{len(zeros)} attributes. Mend that line; the file may be cut short."
            )
        yield number, row
    if weighted:
        notes.append(f"The row weights on {on_lines(weighted)} were ignored.")


def _sparse_row(line: str, number: int, zeros: list[str]) -> list[str]:
    row, entries, position = zeros.copy(), line[1:-1].strip(), 0
    while entry := _ENTRY.match(entries, position):
        if int(entry[1]) >= len(row):
            break
        row[int(entry[1])] = _cells(entry[2].strip(), _KEEL_GAP)[0]
        position = entry.end()
    if position < len(entries) or not line.endswith("}"):
        raise ValueError(
            f"The sparse row on line {number} is broken or cut short. It should look like "
            f"{{0 1.5, 2 yes}}, with indices from 0 to {len(row) - 1}."
        )
    return row
