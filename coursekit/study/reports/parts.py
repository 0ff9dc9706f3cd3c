"""What reports share: tables as HTML, CSV and LaTeX, and figures embedded in one page.

Names from a user's data stay text in all of them.
"""

import base64
import io
import re
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import rc_context

from coursekit._pages import template_environment
from coursekit._spreadsheet import guard
from coursekit.plots.picture import Picture
from coursekit.plots.style import RC

_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these two would be read as options of the \\ before them.
        "[": "{[}",
        "*": "{*}",
        "\n": " ",
        "\r": " ",
        "±": r"$\pm$",
        "•": r"$\bullet$",
        "◦": r"$\circ$",
        "−": "$-$",
        "χ": r"$\chi$",
        "²": "$^2$",
    }
)


@dataclass(frozen=True)
class Table:
    """A table of a report.

    Attributes
    ----------
    name : str
        The stem of its files' names. Never a user's text.
    caption : str
    cells : DataFrame
        What is shown, with one level of rows and one of columns. Floats get three decimals.
    bold : DataFrame of bool, optional
        Which cells are bold.
    data : DataFrame, optional
        The numbers for the CSV file, where `cells` holds them as text.
    """

    name: str
    caption: str
    cells: pd.DataFrame
    bold: pd.DataFrame | None = None
    data: pd.DataFrame | None = None

    @property
    def header(self) -> list[str]:
        return [str(self.cells.index.name or ""), *map(str, self.cells.columns)]

    @property
    def rows(self) -> list[tuple[str, list[tuple[str, bool]]]]:
        """Each row's label, and its cells as (text, is bold)."""
        bold = pd.DataFrame() if self.bold is None else self.bold
        return [
            (
                str(label),
                [
                    (_text(value), label in bold.index and bool(bold.loc[label, column]))
                    for column, value in zip(self.cells.columns, values, strict=True)
                ],
            )
            for label, *values in self.cells.itertuples(name=None)
        ]

    def save(self, folder: Path) -> None:
        """Write NAME.csv and NAME.tex."""
        folder.mkdir(parents=True, exist_ok=True)
        write_csv(self.cells if self.data is None else self.data, folder / f"{self.name}.csv")
        (folder / f"{self.name}.tex").write_text(self.latex(), encoding="utf-8")

    def latex(self) -> str:
        """A `table` environment that needs the packages booktabs and adjustbox."""

        def cell(text: str, is_bold: bool) -> str:
            return rf"\textbf{{{escape_latex(text)}}}" if is_bold else escape_latex(text)

        body = [
            " & ".join([escape_latex(label), *(cell(*each) for each in cells)]) + r" \\"
            for label, cells in self.rows
        ]
        lines = [
            r"% Needs \usepackage{booktabs,adjustbox}",
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{escape_latex(self.caption)}}}",
            r"\begin{adjustbox}{max width=\linewidth}",
            rf"\begin{{tabular}}{{l{'r' * self.cells.shape[1]}}}",
            r"\toprule",
            " & ".join(map(escape_latex, self.header)) + r" \\",
            r"\midrule",
            *body,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{adjustbox}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


def escape_latex(text: str) -> str:
    return text.translate(_LATEX)


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write a frame and its index so that a spreadsheet shows all text as text, in any script."""

    def safe(value: Any) -> Any:
        return guard(value) if isinstance(value, str) else value

    flat = frame.reset_index(allow_duplicates=True).map(safe).rename(columns=safe)
    # Without the byte-order mark, Excel guesses a local encoding.
    flat.to_csv(path, index=False, encoding="utf-8-sig", float_format="%.6g")


def picture_uri(picture: Picture) -> str:
    """A picture as an image's `src`. The browser draws its text, so any script is readable."""
    svg = io.BytesIO()
    with rc_context({**RC, "svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        picture.figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    # Most readers lack matplotlib's font, and would get a serif one.
    image = svg.getvalue().replace(b"'DejaVu Sans'", b"'DejaVu Sans', Verdana, sans-serif")
    return "data:image/svg+xml;base64," + base64.b64encode(image).decode("ascii")


def write_page(template: str, path: Path, **context: Any) -> Path:
    """Fill a template of `templates/`, escaping every value."""
    environment = template_environment("coursekit.study.reports")
    environment.filters["picture_uri"] = picture_uri
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(environment.get_template(template).render(context), encoding="utf-8")
    return path


def _text(value: Any) -> str:
    if pd.isna(value):
        return ""
    text = f"{value:z.3f}" if isinstance(value, float) else str(value)
    return re.sub(r"^-(?=\d)", "−", text)
