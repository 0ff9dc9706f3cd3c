"""Wide, sparse and many-class fits beside scikit-learn's, in CPU time on one thread.

    python benchmarks/wide.py [text] [mails] [dense] [classes]

The peer is timed at its default tolerance, and at the loosest that reaches our objective.
"""

import sys
import time
import tracemalloc
import warnings

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logsumexp
from sklearn import linear_model
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from coursekit import PASVM, LeastSquaresClassifier, LogisticRegression, Perceptron


def words(m, n):
    """Counts of about 180 words a row, by Zipf's law. Each class has its own taste in them."""
    rng = np.random.default_rng(0)
    y = np.where(rng.random(m) < 0.3, 1, -1)
    rows = np.arange(m, dtype=np.int32).repeat(np.ceil(rng.lognormal(5, 0.6, m)).astype(int))
    columns = np.empty_like(rows)
    for label in (-1, 1):
        taste, at = rng.lognormal(0, 0.25, n) / (np.arange(n) + 10), y[rows] == label
        columns[at] = rng.choice(n, at.sum(), p=taste / taste.sum())
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(m, n)), y


def clouds(m, n, k, apart):
    rng = np.random.default_rng(0)
    y = rng.integers(k, size=m)
    X = rng.normal(size=(m, n)) + apart * rng.normal(size=(k, n))[y] + rng.normal(size=(m, 1))
    return (X - X.mean(axis=0)) / X.std(axis=0), 2 * y - 1 if k == 2 else y


def objective(ours, fitted, X, y):
    """What `ours` minimises, at the weights of `fitted`."""
    w = np.atleast_2d(fitted.coef_)
    f = (X @ w.T + fitted.intercept_).squeeze()
    if isinstance(ours, LeastSquaresClassifier):
        loss = (f - y) ** 2 / 2
    else:
        loss = np.logaddexp(0, -y * f) if f.ndim == 1 else logsumexp(f, 1) - f[range(len(y)), y]
    return loss.sum() + {None: 0, "l1": np.abs(w).sum(), "l2": np.sum(w**2)}[ours.penalty]


def milliseconds(action, *arguments):
    times = []
    while len(times) < 5 and sum(times) < 1:
        start = time.process_time()
        action(*arguments)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def race(ours, peer, X, y):
    """The peer is given the sparse form of a table that is mostly zeros."""
    theirs = X if sparse.issparse(X) or X.all() else sparse.csr_array(X)
    own = milliseconds(ours.fit, X, y)
    tracemalloc.start()
    ours.fit(X, y)
    row = {"ms": own, "MB": tracemalloc.get_traced_memory()[1] / 1e6}
    tracemalloc.stop()
    if isinstance(ours, Perceptron):
        peer.set_params(max_iter=ours.n_iter_)
    row["÷ default"] = row["÷ same"] = own / milliseconds(peer.fit, theirs, y)
    if isinstance(ours, PASVM):  # the peer has no constraint, and so another objective
        row["excess"] = ours.objective_ / clone(ours).set_params(tol=1e-5).fit(X, y).objective_ - 1
    elif not isinstance(ours, Perceptron):
        goal = objective(ours, ours, X, y) * (1 + 1e-6) + 1e-6 * len(y)
        while objective(ours, peer, X, y) > goal and peer.tol > 2e-7:
            row["÷ same"] = own / milliseconds(peer.set_params(tol=peer.tol / 10).fit, theirs, y)
    row["predict ÷"] = milliseconds(ours.predict, X) / milliseconds(peer.predict, theirs)
    return row


def pairs():
    logistic = linear_model.LogisticRegression
    return {
        "least squares": (LeastSquaresClassifier(), linear_model.LinearRegression()),
        "least squares, L2": (LeastSquaresClassifier("l2"), linear_model.Ridge(2)),
        "logistic": (LogisticRegression(), logistic(C=np.inf, max_iter=1000)),
        "logistic, L2": (LogisticRegression("l2"), logistic(C=0.5, max_iter=1000)),
        "logistic, L1": (
            LogisticRegression("l1"),
            logistic(l1_ratio=1, solver="liblinear", intercept_scaling=100),  # frees its bias
        ),
        "perceptron": (Perceptron(), linear_model.Perceptron(tol=None)),
        **{
            f"perceptron, {penalty.upper()}": (
                Perceptron(penalty, 0.01, max_epochs=10),
                linear_model.Perceptron(penalty=penalty, alpha=2e-6, tol=None),
            )
            for penalty in ("l2", "l1")
        },
        "linear PASVM": (PASVM(kernel="linear"), LinearSVC(loss="hinge")),
    }


def problems(part):
    every = [name for name in pairs() if name != "logistic"]
    if part == "text":
        X, y = words(5000, 20_000)
        yield "tf-idf, 5,000 × 20,000", TfidfTransformer().fit_transform(X), y, every
    elif part == "mails":
        X, y = words(4200, 2000)
        yield "0/1 array, 4,200 × 2,000", X.sign().toarray(), y, every
    elif part == "dense":
        yield "100 × 4,000", *clouds(100, 4000, 2, 0.3), ["least squares", "least squares, L2"]
    else:
        for apart in (0.3, 0.7, 1):
            yield f"50 classes, {apart} apart", *clouds(5000, 20, 50, apart), ["logistic"]


if __name__ == "__main__":
    known = ["text", "mails", "dense", "classes"]
    if set(sys.argv[1:]) - set(known):
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        rows = {
            (data, name): race(*pairs()[name], X, y)
            for part in sys.argv[1:] or known
            for data, X, y, names in problems(part)
            for name in names
        }
    print(pd.DataFrame(rows).T.to_string(float_format="{:.3g}".format, na_rep=""))
