"""How the numbers and tables of a drawn question are written, and how typed numbers are read."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coursekit.exercises.feedback import as_html


def written(value: float, decimals: int) -> str:
    """As on paper, where a half is rounded up, and not to an even digit."""
    nudged = value + np.clip(value * 1e-13, -1e-7, 1e-7)
    return f"{nudged:z.{decimals}f}".replace("-", "−")


@dataclass(frozen=True)
class Field:
    """`{x}` has up to three decimals, `{x:.4f}` four, `{x:p}` brackets round a negative number,
    and `{x:+}` its sign as an operator. An array is in brackets, or in a table's cells: `{x:|}`.
    """

    value: Any
    worded: Callable[[str], str]

    def __getitem__(self, index: int) -> "Field":
        return replace(self, value=self.value[index])

    def __format__(self, form: str) -> str:
        value = self.value
        if isinstance(value, str):
            return self.worded(value)
        if np.ndim(value):
            items = [format(self[index], form.strip("|")) for index in range(len(value))]
            if "|" in form or len(items) == 1:
                return " | ".join(items)
            return "(" + ", ".join(items) + ")"
        fixed = re.search(r"\.(\d)f", form)
        text = written(value, int(fixed[1])) if fixed else written(value, 3).rstrip("0").rstrip(".")
        if "+" in form:
            return f"− {text[1:]}" if text[0] == "−" else f"+ {text}"
        return f"({text})" if "p" in form and text[0] == "−" else text


def paragraphs(text: str) -> str:
    """Blank lines part paragraphs. One whose lines begin with `|` is a table with headings."""
    parts = []
    for block in text.strip().split("\n\n"):
        if not block.startswith("|"):
            parts.append(f"<p>{as_html(block)}</p>")
            continue
        parts.append('<table class="ck-numbers">')
        for down, line in enumerate(block.split("\n")):
            parts.append("<tr>")
            for across, cell in enumerate(line.strip()[1:-1].split("|")):
                tag = "th" if cell.strip() and 0 in (down, across) else "td"
                parts.append(f"<{tag}>{as_html(cell.strip())}</{tag}>")
            parts.append("</tr>")
        parts.append("</table>")
    return "".join(parts)


def typed_number(text: str, whole: bool) -> float | None:
    """A comma is a decimal mark, except among the thousands of an answer that is whole."""
    if any(letter.isdigit() and not letter.isdecimal() for letter in text):  # 5² is not 52
        return None
    text = unicodedata.normalize("NFKC", text).strip().translate(str.maketrans("−–。", "--."))
    text = re.sub(r"(?<=\d)[, ](?=\d{3}\b)" if whole else r"(?<=\d) (?=\d{3}\b)", "", text)
    top, slash, bottom = re.sub(r"^([-+]) +", r"\1", text).replace(",", ".").partition("/")
    try:
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        return None
    return value if np.isfinite(value) else None
