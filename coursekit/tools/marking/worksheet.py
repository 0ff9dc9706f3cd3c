"""Moodle's grading worksheet. Its headings change with the language, and its layout does not.

A row is: a word and digits, the name, the identity fields, the status, the grade, the maximum,
the times at which the submission and the grade were last changed, and the feedback.
"""

import re
from dataclasses import dataclass

_IDENTIFIER = re.compile(r"(\D+)(\d+)")
_DATE = re.compile(r"(?=.{12}).*\d[:.]\d\d\b.*")


@dataclass(frozen=True)
class Worksheet:
    """`grade`, `end` and the `identity` fields are positions. The feedback starts at `end`."""

    headings: list[str]
    rows: list[list[str]]
    identity: list[int]
    grade: int
    end: int

    @property
    def maximum(self) -> str:
        return self.rows[0][self.grade + 1]

    @property
    def has_scale(self) -> bool:
        return as_number(self.maximum) is None

    def name(self, row: list[str]) -> str:
        return row[1] if self.grade > 2 else ""  # anonymous marking leaves it out

    def lateness(self, row: list[str]) -> str:
        """The status is joined by dashes, and only lateness has a length of time without a date."""
        pieces = (piece for cell in row[1 : self.grade] for piece in re.split(" [-–—] ", cell)[1:])
        spans = (piece for piece in pieces if re.search(r"\d\s[^\W\d]", piece))
        return next((piece for piece in spans if not _DATE.fullmatch(piece)), "")


def as_number(text: str) -> float | None:
    """A mark as an LMS writes it, with a decimal point or comma."""
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", text) else None


def as_worksheet(headings: list[str], rows: list[list[str]]) -> Worksheet | None:
    words = {found and found[1] for found in (_IDENTIFIER.fullmatch(row[0]) for row in rows)}
    if len(words) != 1 or None in words or _IDENTIFIER.fullmatch(headings[0]):
        return None
    columns = list(zip(*rows, strict=True))
    times = [n for n, cells in enumerate(columns) if all(map(_is_time, cells))]
    for position in range(len(columns) - 1, 2, -1):
        most, *others = set(columns[position])
        is_maximum = as_number(most) is not None and not any(map(_is_time, columns[position - 1]))
        has_time = bool(times) and times[-1] > position
        is_named = headings[position].casefold() in ("maximum grade", "scale")
        if not others and (is_named or (has_time and (is_maximum or "\n" in most))):
            end = times[-1] + 1 if has_time else position + 1
            return Worksheet(headings, rows, _identity(columns[: position - 2]), position - 1, end)
    return None


def _is_time(cell: str) -> bool:
    return cell == "-" or bool(_DATE.fullmatch(cell))


def _identity(columns: list[tuple[str, ...]]) -> list[int]:
    """The best first. Moodle gives the login, the ID number, the address, and then a telephone."""
    filled = {n: list(filter(None, cells)) for n, cells in enumerate(columns) if n > 1}
    unique = [n for n, cells in filled.items() if cells and len(set(cells)) == len(cells)]
    address = [n for n in unique if all("@" in cell for cell in filled[n])][-1:]
    return [n for n in reversed(unique) if not address or n < address[0]] + address
