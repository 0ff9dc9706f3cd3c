"""A comparison as one self-contained HTML page, with its tables as CSV."""

from pathlib import Path

import pandas as pd

from coursekit.datasets import Dataset
from coursekit.study.comparing import figures as plots
from coursekit.study.comparing.result import Comparison, verdict, with_intervals
from coursekit.study.reports.parts import Table, write_csv, write_page


def write_report(
    result: Comparison,
    data: Dataset,
    columns: pd.Series,
    leaks: list[str],
    decisions: list[str],
    out: Path,
) -> None:
    """Write out/report.html and out/tables/. `columns` holds the PA of each column alone."""
    confusions = {name: result.confusion(name) for name in result.table.index}
    counts = pd.concat({name: each.stack() for name, each in confusions.items()}, names=["method"])
    for name, frame in {
        "scores": result.table,
        "predictions": result.predictions.rename_axis("row"),
        "confusion": counts.to_frame("rows"),
        "single-columns": columns.to_frame(),
    }.items():
        write_csv(frame, out / "tables" / f"{name}.csv")
    write_page(
        "compare_report.html",
        out / "report.html",
        data=data,
        heading=result._heading,
        verdict=verdict(result),
        leaks=leaks,
        decisions=decisions,
        scores=_scores(result, confusions),
        intervals=plots.intervals(result.table),
        confusions=confusions,
        single_columns=plots.single_columns(columns),
    )


def _scores(result: Comparison, confusions: dict[str, pd.DataFrame]) -> Table:
    cells = with_intervals(result.table).map(lambda text: text.replace("-", "−"))
    caption = "Scores of the out-of-fold predictions, with 95 % bootstrap intervals."
    if (positive := result._positive) is not None:
        for name, counts in confusions.items():
            found, said = counts.at[positive, positive], counts[positive].sum()
            cells.loc[name, "recall"] = f"{found / counts.loc[positive].sum():.3f}"
            cells.loc[name, "precision"] = f"{found / said:.3f}" if said else "–"
        caption += (
            f" Recall is the share of the class “{positive}” that was found, and precision the "
            "share of such predictions that were right."
        )
    bold = pd.DataFrame(False, cells.index, cells.columns)
    bold["PA"] = result.table["PA"] == result.table["PA"].max()
    return Table("scores", caption, cells, bold)
