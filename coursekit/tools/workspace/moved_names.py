"""Rewrite a reader's code where it uses a module or a function of the course that has moved."""

import re
from collections.abc import Iterator

_FIRST_LESSONS = [
    "start_here",
    "linear_separator",
    "least_squares",
    "perceptron",
    "logistic_softmax",
    "regularization",
    "pure_accuracy",
    "pasvm",
    "fair_comparison",
    "your_own_data",
]
_SAMPLES = "datasets.samples"
# Both tables leave out the "coursekit." in front.
_MODULES = {
    **{f"labs.{name}": f"lessons.{name}.labs" for name in _FIRST_LESSONS},
    **{f"plots.{name}": f"lessons.{name}.figures" for name in _FIRST_LESSONS},
    "plots.study": "study.figures",
    "models.descent": "algorithms.descent",
    "models.pasvm_kernels": "models.kernels",
}
_FUNCTIONS = {
    "lessons.fair_comparison.figures.overlapping": _SAMPLES,
    "lessons.fair_comparison.labs.two_methods": "lessons.real_difference.labs",
    "lessons.inside_the_svm.figures.overlapping": _SAMPLES,
    "lessons.inside_the_svm.figures.twelve_points": _SAMPLES,
    "lessons.least_squares.figures.far_cluster": _SAMPLES,
    "lessons.least_squares.figures.three_in_a_row": _SAMPLES,
    "lessons.least_squares.figures.two_clouds": _SAMPLES,
    "lessons.logistic_softmax.figures.three_in_a_row": _SAMPLES,
    "lessons.pasvm.figures.overlapping": _SAMPLES,
    "lessons.pasvm.figures.street": "lessons.svm_and_kernels.figures",
    "lessons.pasvm.figures.twelve_points": _SAMPLES,
    "lessons.pasvm.labs.widest_street": "lessons.svm_and_kernels.labs",
}
_MOVED = {f"coursekit.{old}": f"coursekit.{new}" for old, new in _MODULES.items()} | {
    f"coursekit.{old}": f"coursekit.{new}.{old.rpartition('.')[2]}"
    for old, new in _FUNCTIONS.items()
}
_DOTTED = re.compile(r"\bcoursekit\.\w+\.\w+")
_FROM = re.compile(r"\bfrom +(coursekit[\w.]+) +import +(?:\(([^()]*)\)|([\w, ]*\w))")


def with_current_names(cells: list[str]) -> list[str]:
    """The cells of one notebook, which share their imports."""
    cells = [_with_current_imports(_with_current_imports(code)) for code in cells]  # moved twice
    for number in range(len(cells)):
        for found in _FROM.finditer(cells[number]):
            added = set()
            for module, alias in _imported(found):
                for old in (old for old in _MOVED if old.rpartition(".")[0] == module):
                    home, _, name = _MOVED[old].rpartition(".")
                    own = "_".join(home.split(".")[-2:])  # such as datasets_samples
                    use = re.compile(rf"(?<![\w.]){re.escape(alias)}\.{name}\b")
                    if any(map(use.search, cells)):
                        cells = [use.sub(f"{own}.{name}", code) for code in cells]
                        added.add(f"{_statement(home, own)}; ")
            cells[number] = cells[number].replace(found[0], "".join(sorted(added)) + found[0], 1)
    return cells


def _with_current_imports(code: str) -> str:
    def statements(found: re.Match[str]) -> str:
        if not any(path in _MOVED for path, _ in _imported(found)):
            return found[0]
        return "; ".join(_statement(_MOVED.get(p, p), alias) for p, alias in _imported(found))

    return _DOTTED.sub(lambda found: _MOVED.get(found[0], found[0]), _FROM.sub(statements, code))


def _imported(found: re.Match[str]) -> Iterator[tuple[str, str]]:
    """The full path of each thing that a statement imports, and the name that it gets."""
    for item in re.sub("#.*", "", found[2] or found[3] or "").split(","):
        if words := item.split():
            yield f"{found[1]}.{words[0]}", words[-1]


def _statement(path: str, alias: str) -> str:
    package, _, name = path.rpartition(".")
    return f"from {package} import {name}" + f" as {alias}" * (alias != name)
