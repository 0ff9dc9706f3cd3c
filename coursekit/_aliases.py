"""Import paths that stored notebooks, programs and pickles use, and the modules they now mean."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_FIRST_LESSONS = (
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
)

ALIASES = {
    **{f"coursekit.labs.{name}": f"coursekit.lessons.{name}.labs" for name in _FIRST_LESSONS},
    **{f"coursekit.plots.{name}": f"coursekit.lessons.{name}.figures" for name in _FIRST_LESSONS},
    "coursekit.plots.study": "coursekit.study.figures",
    "coursekit.models.descent": "coursekit.algorithms.descent",
    "coursekit.models.pasvm_kernels": "coursekit.models.kernels",
}


class AliasImporter:
    """Answers the import of an old path with the very module that has taken its place."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in ALIASES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(ALIASES[module.__name__])
