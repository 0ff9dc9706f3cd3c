"""Find columns that give the label away on their own."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from coursekit.datasets.reading.wording import listing, quote
from coursekit.language import say, sentences
from coursekit.metrics import pure_accuracy
from coursekit.study.examples import Examples
from coursekit.study.preparing import most_telling, sample
from coursekit.study.protocol import cross_validation, folds
from coursekit.support.arrays import Array

SUSPICIOUS_PA = 0.9
_MAX_COLUMNS = 100
_MAX_ROWS = 5_000


@config_context(skip_parameter_validation=True)
def single_column_scores(examples: Examples) -> pd.Series:
    """The cross-validated PA of a simple rule on each column alone, highest first."""
    rows = sample(np.arange(len(examples.y)), examples.y, _MAX_ROWS)
    X, y = examples.X[rows], examples.y[rows]
    groups = pd.factorize(examples.groups[rows])[0]
    splits = folds(y, groups, rules := cross_validation(y, groups), 0, rules["folds"])
    scores, predicted, random = {}, y.copy(), np.random.RandomState(0)
    # A number may be cut into two ranges a class; each category may have a class of its own.
    for kind, leaves in ((~examples.is_category, 2 * (y.max() + 1)), (examples.is_category, None)):
        if len(tried := np.flatnonzero(kind)) > _MAX_COLUMNS:
            whole = X[:, tried] if sparse.issparse(X) else np.nan_to_num(X[:, tried], copy=False)
            tried = tried[most_telling(whole, y, _MAX_COLUMNS)]
        for j in tried:
            tree = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=random)
            column = _for_a_tree(X[:, [j]].toarray() if sparse.issparse(X) else X[:, j])
            for train, test in splits:  # checking the input would take longer than the fit
                tree.fit(column[train], y[train], check_input=False)
                predicted[test] = tree.predict(column[test], check_input=False)
            scores[j] = pure_accuracy(y, predicted)
    names = pd.Index([examples.columns[j] for j in scores], name="column")
    return pd.Series(scores.values(), names, name="PA").sort_values(ascending=False, kind="stable")


def _for_a_tree(column: Array) -> Array:
    """Rescaled to survive a tree's single precision. Gaps, which can leak too, lie far below."""
    distinct = np.unique(column[~np.isnan(column)])
    if len(distinct) > 1:
        with np.errstate(over="ignore"):
            column = (column - np.median(distinct)) / np.median(np.diff(distinct))
    return np.nan_to_num(np.clip(column, -1e20, 1e20), nan=-1e21).reshape(-1, 1).astype("f4")


def leak_warnings(scores: pd.Series) -> list[str]:
    suspects = scores[scores >= SUSPICIOUS_PA]
    if suspects.empty:
        return []
    sentence = (
        "Possible leak: column {name} alone predicts the label almost perfectly (PA {PA:.2f}). If "
        "it would not be known when a prediction is needed, drop it and compare again."
    )
    parts = [say(sentence, name=quote(suspects.index[0]), PA=suspects.iloc[0])]
    if len(suspects) > 1:
        parts.append(say("The same goes for {names}.", names=listing(suspects.index[1:])))
    return [sentences(*parts)]
