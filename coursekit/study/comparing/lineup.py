"""Which methods run on a table, in what form and how often, given its rows and classes."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

from coursekit import PASVM, LeastSquaresClassifier, LogisticRegression, Perceptron
from coursekit.language import say
from coursekit.study.examples import Examples
from coursekit.study.methods import BUILT_IN, C_VALUES, choose_methods
from coursekit.study.preparing import MAX_FEATURES, is_like_text, width
from coursekit.study.protocol import MAX_KERNEL_ROWS
from coursekit.study.tuning import GAMMA_N, Method, candidates

BASELINE, TRUTH = "majority class", "true"
MAX_EXACT_ROWS = 2_000
MAX_PASVM_CLASSES = 10
LANDMARKS = 200
# Under a minute, in the units of `Lineup.repeats`. A clock would give other runs other counts.
_SHORT_WAIT = 250_000_000
# Strongest first, because the first of equally good candidates wins.
_PENALTIES = {"lam": [100.0, 10.0, 1.0, 0.1, 0.01]}
_LINEAR = {
    "least squares": Method(LeastSquaresClassifier(penalty="l2"), _PENALTIES, takes_sparse=True),
    "perceptron": Method(Perceptron(weights="average", max_epochs=20), takes_sparse=True),
    "logistic regression": Method(LogisticRegression(penalty="l2"), _PENALTIES, takes_sparse=True),
}
_SVMS = {"SVM": None, "weighted SVM": "balanced"}
NAMES = (*_LINEAR, *_SVMS, "PASVM", "plug-in")


class Lineup:
    """`methods` holds the baseline, and those of the wanted methods that can run."""

    def __init__(
        self, examples: Examples, names: str | Iterable[str] | None, extra: Mapping[str, Any] | None
    ) -> None:
        self.examples, self.extra = examples, extra or {}
        self.rows, self.classes = len(examples.y), len(examples.labels)
        self.columns = min(width(examples), MAX_FEATURES)
        self.kernel_rows = MAX_EXACT_ROWS if names is None else MAX_KERNEL_ROWS
        majority = int(np.bincount(examples.y).argmax())
        baseline = {BASELINE: Method(DummyClassifier(strategy="constant", constant=majority))}
        known = baseline | _LINEAR | self._kernel_methods()
        self.wanted = choose_methods(NAMES if names is None else names, extra, known)
        if TRUTH in self.wanted:
            raise ValueError(f"{TRUTH!r} names the column of labels. Give yours another name.")
        self.methods = baseline | {n: m for n, m in self.wanted.items() if not self._obstacle(n)}
        if len(self.methods) == 1:
            raise ValueError(" ".join([*self.notes(), f"Choose from: {', '.join(NAMES)}."]))

    def repeats(self) -> int:
        """As many as a short wait allows, judged by the size of the work."""
        rows = max(self.rows, 700)  # a smaller table is no quicker, as it validates on more folds
        kernel = min(rows, MAX_EXACT_ROWS)
        work = sum(
            len(candidates(m.full_grid)) * (100 + self.columns if name in _LINEAR else kernel)
            for name, m in self.methods.items()
            if name != BASELINE
        )
        return int(np.clip(_SHORT_WAIT // (work * rows * self.classes / 2), 1, 10))

    def _kernel_methods(self) -> dict[str, Method]:
        gammas = [gamma_n / self.columns for gamma_n in GAMMA_N]
        methods = {name: BUILT_IN[name] for name in _SVMS}
        for name, weights in _SVMS.items() if self.rows > MAX_EXACT_ROWS else ():
            svm = LinearSVC(dual=False, class_weight=weights)
            steps = [("kernel", Nystroem(n_components=LANDMARKS)), ("svm", svm)]
            methods[name] = Method(Pipeline(steps), {"kernel__gamma": gammas, "svm__C": C_VALUES})
        Cs = (1.0, 10.0) if self.classes > 3 else C_VALUES
        # Predictions need fewer digits than the default gives, and the last ones are slow.
        pasvm = Method(PASVM(kernel="precomputed", tol=1e-6), {"C": Cs})
        if (1 if self.classes == 2 else self.classes) * self.rows**2 > MAX_EXACT_ROWS**2:
            pasvm = Method(PASVM(n_components=LANDMARKS, tol=1e-6), {"gamma": gammas, "C": Cs})
        if self.classes > 2:
            grid = {f"estimator__{name}": values for name, values in pasvm.grid.items()}
            pasvm = Method(OneVsRestClassifier(pasvm.estimator), grid)
        return methods | {"PASVM": pasvm} | {n: m for n, m in BUILT_IN.items() if n not in _SVMS}

    def _obstacle(self, name: str) -> str:
        most = MAX_PASVM_CLASSES if name == "PASVM" else 2
        if self.classes > most and name in {"PASVM", *BUILT_IN} - {*_SVMS}:
            sentence = (
                "Left out {method}, which takes no more than {count} classes; name a positive "
                "class to set it against the rest."
            )
            return say(sentence, method=name, count=most)
        if self.rows > self.kernel_rows and self.wanted[name].takes_kernel:
            sentence = "Left out {method}, whose kernel matrix is too slow past {rows:,} rows."
            return say(sentence, method=name, rows=self.kernel_rows)
        return ""

    def notes(self) -> Iterator[str]:
        if (linear := [n for n in _LINEAR if n in self.methods]) and is_like_text(self.examples):
            sentence = (
                "Most cells are 0, as in text, so these methods keep every column all the same, "
                "and divide one that is mostly 0 by its largest value: {methods}."
            )
            yield say(sentence, methods=", ".join(linear))
        if self.classes > 2 and "logistic regression" in self.methods:
            yield say("With more than two classes, logistic regression is softmax regression.")
        if self.classes > 2 and "PASVM" in self.methods:
            yield say("PASVM sets each class against the rest, and the highest score wins.")
        scalable = [n for n in (*_SVMS, "PASVM") if n in self.methods]
        if scalable := [n for n in scalable if not self.methods[n].takes_kernel]:
            sentence = (
                "The table is large, so these approximate the kernel from {rows} rows (the Nyström "
                "method), an SVM with a squared hinge loss: {methods}."
            )
            yield say(sentence, rows=LANDMARKS, methods=", ".join(scalable))
        yield from filter(None, map(self._obstacle, self.wanted))
