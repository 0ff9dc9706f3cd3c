"""Impute, encode and choose columns from a split's training rows alone, and say what is done."""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.feature_selection import f_classif
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MaxAbsScaler, OneHotEncoder, StandardScaler

from coursekit.datasets.reading.wording import listing, quote
from coursekit.language import say
from coursekit.models.base import compact
from coursekit.study.examples import Examples
from coursekit.support.arrays import Array, Matrix

MAX_CATEGORIES = 30
MAX_FEATURES = 500


def prepare(examples: Examples, train: Array, test: Array, keep_constant: bool) -> list[Array]:
    """The training rows and the test rows, as numbers without gaps."""
    X, end = _encoded(examples, train, test), len(train)
    if sparse.issparse(X):
        X = X[:, most_telling(X[:end], examples.y[train], MAX_FEATURES)].toarray()
    kept = np.flatnonzero((np.ptp(X[:end], axis=0) > 0) | keep_constant)
    if len(kept) > MAX_FEATURES:
        kept = kept[most_telling(X[:end, kept], examples.y[train], MAX_FEATURES)]
    return np.split(X.take(kept if len(kept) else [0], axis=1), [end])


def is_like_text(examples: Examples) -> bool:
    """Whether the table is wide and mostly zeros. Its many rare columns then each tell a little."""
    cells = len(examples.y) * len(examples.columns)
    return width(examples) > MAX_FEATURES and (examples.X != 0).sum() < cells / 8


def every_column(examples: Examples, train: Array, test: Array) -> Matrix:
    """The training rows and then the test rows, sparse and scaled.

    Standardising would make a rare word the loudest, so only the well-filled columns get that.
    """
    X, end = sparse.csr_array(_encoded(examples, train, test)), len(train)
    filled = X[:end].count_nonzero(axis=0)
    filled[0] = max(filled[0], 1)  # a fit needs a column, even an empty one
    parts = [
        (MaxAbsScaler(), X[:, (filled > 0) & (filled <= end / 2)]),
        (StandardScaler(), X[:, filled > end / 2].toarray()),
    ]
    scaled = [scaler.fit(part[:end]).transform(part) for scaler, part in parts if part.shape[1]]
    return sparse.hstack([sparse.csr_array(part) for part in scaled], format="csr")


def _encoded(examples: Examples, train: Array, test: Array) -> Matrix:
    X, end, is_category = examples.X[np.r_[train, test]], len(train), examples.is_category
    if sparse.issparse(X):  # it has neither gaps nor categories
        return X
    X, codes = X.compress(~is_category, axis=1), X[:, is_category]
    # Only columns with gaps get a median, since a sparse file may have 50,000 without.
    if (gappy := np.isnan(X).any(axis=0)).any():
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        X[:, gappy] = imputer.fit(X[:end, gappy]).transform(X[:, gappy])
    if codes.size:
        encoder = OneHotEncoder(
            handle_unknown="infrequent_if_exist", max_categories=MAX_CATEGORIES, sparse_output=False
        )
        X = np.hstack([X, encoder.fit(codes[:end]).transform(codes)])
    return compact(X)


def width(examples: Examples) -> int:
    """About how many columns vary, once categories are encoded."""
    sizes = np.where(examples.is_category, np.minimum(examples.spans + 1, MAX_CATEGORIES), 1)
    return int(sizes[examples.spans > 0].sum())


def most_telling(X: Array, y: Array, number: int) -> Array:
    """The positions of the columns whose class means lie furthest apart."""
    with warnings.catch_warnings(action="ignore"):  # a column constant in each class divides by 0
        statistic = np.abs(np.nan_to_num(f_classif(X, y)[0]))
    return np.sort(np.argsort(-statistic, kind="stable")[:number])


def sample(rows: Array, y: Array, size: int, seed: int = 0) -> Array:
    """About `size` of the rows, drawn class by class so that no rare class falls below 50."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    by_class = (shuffled[y[shuffled] == c] for c in np.unique(y))
    return np.sort(
        np.concatenate([own[: max(50, len(own) * size // len(rows))] for own in by_class])
    )


def notes_on(examples: Examples) -> Iterator[str]:
    labels, sizes = examples.labels, np.bincount(examples.y)
    yield from examples.notes
    if examples.merged:
        sentence = "The other {count} classes were merged into {label}."
        yield say(sentence, count=examples.merged, label=quote(labels[0]))
    if small := labels[sizes < 10].tolist():
        sentence = (
            "Classes with fewer than 10 rows are hard to learn, and the intervals understate the "
            "doubt about them: {labels}."
        )
        yield say(sentence, labels=listing(small))
    if single := labels[sizes == 1].tolist():
        sentence = "A class with one row cannot be learnt, and counts as a mistake: {labels}."
        yield say(sentence, labels=listing(single))
    X = examples.sketch
    gaps = np.isnan(X) | (examples.is_category.any() and examples.is_category & (X < 0))
    if gaps.any():
        sentence = "Gaps in the rows and columns compared: {count:,}. Rows with a gap: {rows:,}."
        yield say(sentence, count=gaps.sum(), rows=gaps.any(axis=1).sum())
    if np.isnan(X).any():
        yield say("A missing number became its column's median in the fold's training rows.")
    if examples.is_category.any():
        yield say("Each category, and a missing one, became a column of 0s and 1s.")
    has_many = examples.is_category & (examples.spans >= MAX_CATEGORIES)
    if many := np.compress(has_many, examples.columns).tolist():
        sentence = "All but the {count} commonest categories were pooled in {columns}."
        yield say(sentence, count=MAX_CATEGORIES - 1, columns=listing(many))
    if width(examples) > MAX_FEATURES:
        sentence = (
            "The table is wide, so each fold keeps the {count} columns that differ most between "
            "the classes of its training rows (by the F statistic)."
        )
        yield say(sentence, count=MAX_FEATURES)
