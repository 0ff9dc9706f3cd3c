"""What a comparison found."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from coursekit.datasets import Dataset
from coursekit.datasets.reading.wording import listing, quote
from coursekit.language import say, sentences, wrap
from coursekit.metrics import bootstrap_interval
from coursekit.study import protocol, storage, tables
from coursekit.study.comparing.leaks import leak_warnings, single_column_scores
from coursekit.study.comparing.lineup import BASELINE, TRUTH, Lineup
from coursekit.study.methods import choose_names
from coursekit.study.preparing import notes_on
from coursekit.study.protocol import SCORES
from coursekit.support.arrays import Array

SIGNIFICANCE = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Methods, cross-validated on one table.

    Attributes
    ----------
    table : DataFrame
        A row for each method: A, RA and PA, each followed by the ends of its 95 % bootstrap
        interval, such as "PA low" and "PA high". All are means over the repeats.
    predictions : DataFrame
        Each row's label, under "true", and its out-of-fold predictions in the first repeat.
    notes : tuple of str
        Warnings, and the decisions that were taken.
    folds, tests : DataFrame
        Each fold's scores and parameters; the method with the highest PA against each other one.
    winner : str or None
        That method, if every corrected test favours it at 0.05. `verdict` says so in words.
    """

    table: pd.DataFrame
    predictions: pd.DataFrame
    notes: tuple[str, ...]
    _heading: str
    _labels: Array
    folds: pd.DataFrame
    tests: pd.DataFrame
    winner: str | None
    verdict: str

    def confusion(self, method: str) -> pd.DataFrame:
        """How often, in the first repeat, each true class (a row) was taken for each class."""
        names = self.table.index
        [name] = [method] if method in names else choose_names([method], names, "method")
        labels, k = pd.Index(self._labels.tolist()), len(self._labels)
        true, predicted = (labels.get_indexer(self.predictions[each]) for each in (TRUTH, name))
        counts = np.bincount(true * k + predicted, minlength=k * k).reshape(k, k)
        return pd.DataFrame(counts, labels.rename("true"), labels.rename("predicted"))

    def __repr__(self) -> str:
        titles = [say("accuracy A"), say("random accuracy RA"), say("pure accuracy PA")]
        cells = with_intervals(self.table).set_axis(titles, axis="columns").rename_axis(None)
        with pd.option_context("display.unicode.east_asian_width", True):
            table = cells.to_string(col_space=21)
        closing = [self.verdict, *(say("Note: {note}", note=note) for note in self.notes)]
        head, *rest = ("\n".join(wrap(text, 88, "  ", False)) for text in [self._heading, *closing])
        return "\n".join([head, "", table, "", *rest])


def with_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """Each score as text, with its interval in brackets."""
    text, ends = table.map("{:z.3f}".format), table.map("{:z.2f}".format)
    return pd.DataFrame(
        {m: text[m] + " [" + ends[f"{m} low"] + ", " + ends[f"{m} high"] + "]" for m in SCORES}
    )


class Findings:
    """The engine's rows as numbers, without the methods that failed in any fold."""

    def __init__(
        self, data: Dataset, lineup: Lineup, settings: storage.Settings, rows: list[storage.Row]
    ) -> None:
        self.data, self.lineup, self.settings = data, lineup, settings
        self.examples, self.k = lineup.examples, settings["protocol"]["folds"]
        results = storage.as_frame(rows, settings)
        self.failed = results[results["error"] != ""].drop_duplicates("method")
        self.results = results[~results["method"].isin(self.failed["method"])]
        names, y, groups = self.results["method"].unique(), self.examples.y, self.examples.groups
        if len(names) < 2:
            raise ValueError(" ".join([say("No method could be fitted."), *self._troubles()]))
        splits = protocol.folds(y, groups, settings["protocol"], 0, settings["repeats"])
        self.tested = [test for _, test in splits]
        # For each method: the predicted class and the decision value × repeat × row.
        self.answers = {name: np.empty((2, len(splits) // self.k, len(y))) for name in names}
        for row in (row for row in rows if row["method"] in self.answers):
            split = row["repeat"]
            self.answers[row["method"]][:, split // self.k, self.tested[split]] = row["answers"]
        self.predicted = {name: each[0].astype(int) for name, each in self.answers.items()}
        columns = [metric + end for metric in SCORES for end in ("", " low", " high")]
        scores = [_scores(y, each, groups) for each in self.predicted.values()]
        self.table = pd.DataFrame(scores, pd.Index(names, name="method"), columns)
        self.best = self.table["PA"].drop(BASELINE).idxmax()
        tests = tables.t_tests(self.results, reference=self.best, test_share=1 / self.k)
        self.tests = tests.droplevel("set").drop(columns=["paired t", "paired p"])
        self.columns = single_column_scores(self.examples)

    def comparison(self) -> Comparison:
        """The findings in words of the language that is being spoken."""
        y, labels = self.examples.y, self.examples.labels
        first = {TRUTH: labels[y]} | {n: labels[each[0]] for n, each in self.predicted.items()}
        index = self.data.X.index if isinstance(self.data.X, pd.DataFrame) else None
        split = self.results["repeat"]
        folds = self.results.assign(repeat=split // self.k + 1, fold=split % self.k + 1)
        is_beaten = (self.tests["difference"] > 0) & (self.tests["corrected p"] < SIGNIFICANCE)
        notes = [*leak_warnings(self.columns), *self.scope(), *notes_on(self.examples)]
        sentence = (
            "{name} (rows: {rows:,}, features: {features}): {repeats} × {folds}-fold "
            "cross-validation, with 95 % intervals"
        )
        heading = say(
            sentence,
            name=self.data.name or "Dataset",
            repeats=len(self.tested) // self.k,
            folds=self.k,
            **{key: self.settings["sets"]["data"][key] for key in ("rows", "features")},
        )
        return Comparison(
            self.table,
            pd.DataFrame(first, index).infer_objects(),
            (*notes, *self.lineup.notes(), *self._troubles()),
            heading,
            labels,
            folds.set_index(["repeat", "fold", "method"])[[*SCORES, "parameters"]],
            self.tests,
            self.best if is_beaten.all() else None,
            self._verdict(list(self.tests.index[~is_beaten])),
        )

    def _verdict(self, close: list[str]) -> str:
        if BASELINE in close:
            return say("No winner: the corrected t-test cannot tell the highest PA from chance.")
        sentence = "By the corrected t-test, {best} beats chance."
        if close:
            sentence = "No winner: the corrected t-test cannot tell {best} from {others}."
        elif len(self.tests) > 1:
            sentence = "Winner: {best}. The corrected t-test puts it ahead of every other method."
        verdict = say(sentence, best=self.best, others=", ".join(close))
        if (positive := self.examples.positive) is None:
            return verdict
        actual, said = self.examples.y == positive, self.predicted[self.best] == positive
        found, alarms = (round((said & each).sum(axis=1).mean()) for each in (actual, ~actual))
        sentence = (
            "As a mean over the repeats, {best} finds {found} of the {n} rows of {label}; false "
            "alarms: {alarms}."
        )
        fields = {"best": self.best, "label": quote(self.examples.labels[positive])}
        return sentences(
            verdict, say(sentence, found=found, n=actual.sum(), alarms=alarms, **fields)
        )

    def scope(self) -> Iterator[str]:
        """What the file had and the comparison did not get."""
        if self.data.origin is None:
            return
        if (rows := len(self.examples.y)) < (whole := len(self.data.origin.table)):
            sentence = "Of the {whole:,} rows that were read, {count:,} were held back."
            yield say(sentence, whole=whole, count=whole - rows)
        given = getattr(self.data.X, "columns", self.data.feature_names)
        if dropped := [name for name in self.data.feature_names if name not in given]:
            yield say("Dropped after reading: {columns}.", columns=listing(dropped, 20))

    def _troubles(self) -> list[str]:
        warned = self.results[self.results["warnings"] != ""].drop_duplicates("method")
        texts = warned["warnings"].str.replace(r" \(x\d+\)( \| .*)?$", "", regex=True)
        return [
            say("Some fits of {method} gave a warning. {text}", method=name, text=text)
            for name, text in zip(warned["method"], texts, strict=True)
        ] + [
            say("Left out {method}, which failed: {error}", method=row.method, error=row.error)
            for row in self.failed.itertuples()
        ]


def _scores(y: Array, repeats: Array, groups: Array) -> Array:
    """Each score and the ends of its interval, as means over the repeats."""
    with warnings.catch_warnings(action="ignore"):  # a resample may miss a class that notes name
        ends = [
            [(f(y, said), *bootstrap_interval(y, said, f, groups=groups)) for f in SCORES.values()]
            for said in repeats
        ]
    return np.mean(ends, axis=0).ravel()
