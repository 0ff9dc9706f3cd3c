"""A function's source, and functions made from changed source."""

import ast
import copy
import linecache
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any

INVENTED = "<changed>"  # the file name of code that is made from changed source


def definition(function: Any) -> ast.FunctionDef | None:
    """The function's syntax tree, if Python still has its text. A lambda comes back as a `def`.

    The tree is shared, so nobody may change it.
    """
    code = getattr(function, "__code__", None)
    return code and _definition(code, code.co_filename)


@lru_cache(maxsize=256)
def _definition(code: CodeType, filename: str) -> ast.FunctionDef | None:
    try:
        tree = ast.parse("".join(linecache.getlines(filename)))
    except SyntaxError:
        return None
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and (node.lineno, getattr(node, "name", "<lambda>")) == (code.co_firstlineno, code.co_name)
    ]
    if len(found) != 1:
        return None
    if isinstance(found[0], ast.FunctionDef):
        return found[0]
    wrapper = parsed("def function(): pass")
    wrapper.args = found[0].args
    wrapper.body = [ast.copy_location(ast.Return(found[0].body), found[0].body)]
    return wrapper


def parsed(text: str) -> Any:
    """The tree of one statement, such as a `def`."""
    return ast.parse(text).body[0]


def line(function: Any, node: Any) -> str:
    """The line on which this node of the function's tree starts."""
    return linecache.getline(function.__code__.co_filename, node.lineno).strip()


@lru_cache(maxsize=64)  # a wrong answer is compared with many changed copies of one solution
def plain_source(function: Any, name: str) -> str:
    """The function under this name, without the type annotations that notebooks do not have."""
    tree = definition(function)
    if tree is None:
        raise ValueError(f"The solution of {name} must be a function written with `def`.")
    arguments = copy.deepcopy(tree.args)
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    header, first = f"def {name}({ast.unparse(arguments)}):", tree.body[0]
    lines = linecache.getlines(function.__code__.co_filename)
    if lines[first.lineno - 1][: first.col_offset].strip():  # the body shares the header's line
        return "\n    ".join([header, *map(ast.unparse, tree.body)])
    start = first.lineno - 1
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    body = lines[start : tree.body[-1].end_lineno]
    return "\n".join([header, *(line[tree.col_offset :].rstrip() for line in body)])


def replaced(text: str, replacements: Mapping[str, str]) -> str:
    for old, new in replacements.items():
        if old not in text:
            raise ValueError(
                f"The solution of {text[4:].partition('(')[0]} has no `{old}` to replace."
            )
        text = text.replace(old, new)
    return text


def compiled(tree: Any) -> CodeType:
    """The code of this `def`."""
    module = compile(ast.Module([tree], []), INVENTED, "exec")
    return next(part for part in module.co_consts if getattr(part, "co_name", "") == tree.name)


def enclosed(function: Any) -> dict[str, CellType]:
    """The variables that the function takes from those around it."""
    return dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))


def rebuilt(tree: Any, like: Any) -> Callable[..., Any]:
    """The function that this `def` gives, seeing the same outer names as `like`."""
    outer = {name: cell.cell_contents for name, cell in enclosed(like).items()}
    namespace = like.__globals__ | outer if outer else like.__globals__
    made = FunctionType(compiled(tree), namespace, like.__name__, like.__defaults__)
    made.__kwdefaults__ = like.__kwdefaults__
    return made
