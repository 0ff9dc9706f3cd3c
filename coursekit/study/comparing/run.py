"""`compare`: from a file or a Dataset to out-of-fold predictions and their scores."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from coursekit import datasets
from coursekit._types import Array
from coursekit.datasets import Dataset
from coursekit.datasets.reading.reader import Columns, Header
from coursekit.datasets.reading.spelling import fold
from coursekit.datasets.reading.wording import count, quote
from coursekit.study.comparing.examples import Features, classes_of, features_of
from coursekit.study.comparing.folds import make_split, outer_folds
from coursekit.study.comparing.leaks import leak_warnings, single_column_scores
from coursekit.study.comparing.lineup import BASELINE, Lineup
from coursekit.study.comparing.result import TRUTH, Comparison, score_table
from coursekit.study.tuning import tune_and_predict


def compare(
    source: str | os.PathLike[str] | Dataset,
    target: str | int | None = None,
    positive: object = None,
    *,
    methods: str | Iterable[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool = True,
    encoding: str | None = None,
    header: Header = None,
    keep: Columns = None,
    drop: Columns = None,
) -> Comparison:
    """Cross-validate the course's methods on your own data, beside the majority class.

    Imputing, encoding, scaling and tuning are done inside each of five folds. The same data give
    the same result on every run.

    Parameters
    ----------
    source : path or Dataset
        A file for `datasets.read`, or what `datasets.read` or `datasets.load` returned. To drop a
        column, pass ``dataclasses.replace(data, X=data.X.drop(columns=NAME))``.
    target : str or int, optional
        The label column of a file, as in `datasets.read`.
    positive : optional
        The class that is sought; of two, by default the smaller. Of more than two, it is set
        against all the others.
    methods : list of str, optional
        Some of "least squares", "perceptron", "logistic regression", "SVM", "weighted SVM",
        "PASVM" and "plug-in". By default, all that suit the data.
    out : path, optional
        A folder for report.html and the tables as CSV.
    progress : bool
        Whether to show a progress bar.
    encoding, header, keep, drop : optional
        How to read a file, as in `datasets.read`.

    Returns
    -------
    Comparison
        With `table`, `confusion(method)`, `predictions` and `notes`.

    Raises
    ------
    ValueError
        If the data cannot be read or compared. The message says why.
    """
    data = _dataset(source, target, encoding=encoding, header=header, keep=keep, drop=drop)
    notes: list[str] = []
    features = features_of(data)
    classes = classes_of(data, positive, notes)
    y = classes.codes
    lineup = Lineup(len(y), len(classes.labels))
    names = lineup.names(methods, notes)
    folder = None if out is None else _make_folder(out)

    folds = outer_folds(y)
    predictions = {BASELINE: np.full_like(y, np.bincount(y).argmax())}
    predictions |= _cross_validate(features, y, folds, lineup, names, notes, progress)
    columns = single_column_scores(features, y)
    leaks = leak_warnings(columns)
    notes = list(dict.fromkeys(notes))  # each fold makes the same remarks
    labelled = {name: classes.labels[codes] for name, codes in {TRUTH: y, **predictions}.items()}
    result = Comparison(
        table=score_table(y, predictions),
        predictions=pd.DataFrame(labelled, features.index).infer_objects(),
        # Whoever passes a Dataset has seen how it was read.
        notes=(*leaks, *(() if data is source else data.notes), *notes),
        _heading=(
            f"{data.name or 'Dataset'}: {len(folds)}-fold cross-validation on {len(y):,} rows and "
            f"{count(np.shape(data.X)[1], 'feature')}, with 95 % intervals"
        ),
        _labels=classes.labels,
        _positive=None if classes.positive is None else classes.labels[classes.positive],
    )
    if folder is not None:
        # Imported late: without a report, matplotlib is not needed.
        from coursekit.study.reports.compare_report import write_report

        write_report(result, data, columns, leaks, notes, folder)
    return result


def _dataset(source: object, target: str | int | None, **reading: Any) -> Dataset:
    if isinstance(source, str | os.PathLike):
        return datasets.read(source, target, **reading)
    if not isinstance(source, Dataset):
        raise ValueError(
            f"source must be a file's name or a Dataset, not a {type(source).__name__}. "
            "For a table in memory, pass datasets.Dataset(X, y)."
        )
    if given := [option for option, value in reading.items() if value is not None]:
        raise ValueError(f"This Dataset is already read. Give {given[0]} to datasets.read.")
    if target is not None and fold(str(target)) != fold(source.target_name):
        raise ValueError(
            f"This Dataset already has its labels, so target={quote(target)} cannot apply. "
            "Give the target to datasets.read."
        )
    return source


def _make_folder(out: str | os.PathLike[str]) -> Path:
    """Made before the work starts, so that a bad name costs no waiting."""
    folder = Path(os.path.expanduser(out))  # noqa: PTH111 (Path.expanduser fails on "~name")
    try:
        (folder / "tables").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise ValueError(
            f"The report cannot go in {folder} ({cause}). Name another folder."
        ) from None
    return folder


def _cross_validate(
    features: Features,
    y: Array,
    folds: list[tuple[Array, Array]],
    lineup: Lineup,
    names: list[str],
    notes: list[str],
    progress: bool,
) -> dict[str, Array]:
    """Each method's out-of-fold predictions. One that fails in any fold is left out."""
    predictions = {name: np.empty_like(y) for name in names}
    failures: dict[str, str] = {}
    warned: dict[str, str] = {}
    steps = len(folds) * len(names)
    with tqdm(total=steps, unit="fit", smoothing=0, leave=False, disable=not progress) as bar:
        for number, (train, test) in enumerate(folds, start=1):
            split = make_split(features, y, train, test, notes)
            width = split.inputs(None, 0)[0].shape[1]
            for name in names:
                bar.set_description(f"fold {number} of {len(folds)}")
                bar.set_postfix_str(name)
                outcome = tune_and_predict(lineup.method(name, width), split)
                if outcome.predicted is None:
                    failures.setdefault(name, f"Left out {name}, which failed: {outcome.error}")
                else:
                    predictions[name][test] = outcome.predicted
                if outcome.warnings:
                    first = outcome.warnings.partition(" | ")[0].rpartition(" (x")[0]
                    warned.setdefault(name, f"Some fits of {name} gave a warning. {first}")
                bar.update()
    if len(failures) == len(names):
        raise ValueError(" ".join(["No method could be fitted.", *failures.values()]))
    notes += (warned | failures).values()
    return {name: predicted for name, predicted in predictions.items() if name not in failures}
