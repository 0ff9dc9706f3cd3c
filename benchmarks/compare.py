"""Time and peak memory of `coursekit compare --out` as a table grows, or its stability.

    compare.py [ROWS ...]   each size in a fresh process; by default 10,000 and 100,000 rows
    compare.py --shuffles   600 rows with 6 % positives in six orders, with 1 and with 10 repeats
    compare.py --shapes     wide, sparse and many-class tables, beside a scikit-learn pipeline
    compare.py --text       the PA of the linear methods on text, with every column and with 500

Time is CPU time, and memory is the whole process's peak resident size (not available on Windows).
"""

import contextlib
import io
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import wide
from reading import peak_megabytes
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from threadpoolctl import threadpool_limits

from coursekit import datasets, study
from coursekit.study.comparing.lineup import _LINEAR
from coursekit.tools.cli import main


def measure(path):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        assert main(["compare", path, "--repeats", "1", "--out", f"{path}.report"]) == 0
    print(time.process_time(), peak_megabytes())


def sizes(counts):
    for rows in counts:
        X, y = make_classification(
            rows, 20, weights=[0.9], flip_y=0.05, class_sep=0.6, random_state=1
        )
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "table.csv"
            pd.DataFrame(X.round(4)).add_prefix("x").assign(label=y).to_csv(path, index=False)
            output = subprocess.check_output([sys.executable, __file__, "--measure", path])
        seconds, megabytes = map(float, output.split())
        print(f"{rows:>8,} rows: {seconds:4.0f} s, {megabytes:4.0f} MB", flush=True)


def shuffles():
    X, y = make_classification(600, 10, weights=[0.94], flip_y=0, random_state=0)
    orders = [np.random.default_rng(seed).permutation(len(y)) for seed in range(6)]
    for repeats in (1, 10):
        results = [
            study.compare(datasets.Dataset(X[order], y[order]), repeats=repeats, progress=False)
            for order in orders
        ]
        scores = pd.DataFrame([result.table["PA"] for result in results], range(len(orders)))
        print(f"\nrepeats={repeats}", scores.agg(["min", "max"]).T.round(3), sep="\n")
        print("highest:", list(scores.idxmax(axis="columns")))
        print("winners:", [result.winner for result in results], flush=True)


def shapes():
    """Logistic regression on both sides, with the same columns, penalties and kind of folds."""
    words = sparse.random_array((5000, 20_000), density=0.003, rng=0, format="csr")
    tables = {
        "150 × 20,000": make_classification(150, 20_000, n_informative=30, random_state=0),
        "sparse, 5,000 × 20,000": (words, words[:, :300].sum(axis=1) > 0.3),
        "1,500 × 30, 30 classes": make_classification(
            1500, 30, n_informative=20, n_classes=30, random_state=0
        ),
    }
    for name, (X, y) in tables.items():
        tuning = 3 if len(y) <= 500 else StratifiedShuffleSplit(1, test_size=1 / 3, random_state=0)
        selecting = [SelectKBest(k=min(500, X.shape[1])), StandardScaler()]
        peer = make_pipeline(
            *([MaxAbsScaler()] if sparse.issparse(X) else selecting),
            GridSearchCV(LogisticRegression(), {"C": [0.01, 0.1, 1, 10, 100]}, cv=tuning),
        )
        start = time.process_time()
        data = datasets.Dataset(X, y)
        study.compare(data, methods="logistic regression", repeats=1, progress=False)
        ours = time.process_time() - start
        with warnings.catch_warnings(action="ignore"):
            cross_val_predict(peer, X, y)
        theirs = time.process_time() - start - ours
        print(f"| {name} | {ours:.1f} s | {ours / theirs:.1f} |", flush=True)


def text():
    """The linear methods on every column, and as a user's own methods, which get 500."""
    counts, y = wide.words(3000, 20_000)
    made_up = datasets.Dataset(TfidfTransformer().fit_transform(counts), y, name="tf-idf")
    extra = {f"{name}, 500": (each.estimator, each.grid) for name, each in _LINEAR.items()}
    for data in datasets.load("spam"), made_up:
        result = study.compare(data, methods=_LINEAR, extra=extra, repeats=1, progress=False)
        print(data.name, result.table["PA"].round(3), sep="\n", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--measure", path]:
            measure(path)
        case ["--shuffles"]:
            shuffles()
        case ["--shapes"]:
            with threadpool_limits(1):  # threads that wait would count as the peer's time
                shapes()
        case ["--text"]:
            text()
        case counts:
            sizes(map(int, counts or [10_000, 100_000]))
