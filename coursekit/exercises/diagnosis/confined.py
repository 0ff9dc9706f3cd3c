"""Make invented code safe to run: on a budget, and among copies of the student's objects."""

import ast
import builtins
import copy
from collections.abc import Mapping
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from coursekit.exercises import source
from coursekit.exercises.diagnosis.bounds import Budget, OverBudget, size

_BUDGET, _CALL = "__budget__", "__call__"
_OPERATORS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Mod: "mod"},
    **{ast.FloorDiv: "floordiv", ast.Pow: "pow", ast.MatMult: "matmul", ast.BitXor: "xor"},
    **{ast.BitAnd: "and_", ast.BitOr: "or_", ast.LShift: "lshift", ast.RShift: "rshift"},
    **{ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne"},
}
_NOTED = {ast.Name, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Call, ast.Subscript, ast.Attribute}
_NOTED |= {ast.IfExp, ast.List, ast.ListComp}
_PLACE: dict[str, Any] = {"lineno": 1, "col_offset": 0}


Trees = Mapping[Any, ast.FunctionDef]


def run_confined(like: Any, trees: Trees, arguments: Any, budget: Budget) -> Any:
    """Call `like`, with these definitions in place of it and of its helpers.

    A budget that has a method `note` is shown the value of every expression in the trees.
    """
    try:
        return _Copies(like, trees, arguments, budget).copy(like)(*arguments)
    except OverBudget:
        raise MemoryError from None


def helpers_of(function: Any) -> list[Any]:
    """The function, and those of its notebook that it calls, however indirectly."""
    found = [function]
    for caller in found:
        for name in sorted(_names_in(caller.__code__)):
            value = function.__globals__.get(name)
            for part in vars(value).values() if isinstance(value, type) else [value]:
                is_near = getattr(part, "__globals__", None) is function.__globals__
                if is_near and isinstance(part, FunctionType) and part not in found:
                    found.append(part)
    return found


class _Copies:
    """The notebook as one run sees it. Libraries are shared, and all else is copied."""

    def __init__(self, function: Any, trees: Trees, arguments: Any, budget: Budget) -> None:
        self._notebook, self._trees, self._budget = function.__globals__, trees, budget
        self._given = set(map(id, arguments))  # a case may hold functions of the course's
        self._common: dict[str, Any] = {"__builtins__": builtins, "__name__": source.INVENTED}
        self._common |= {_BUDGET: budget, _CALL: self._call}
        self._names = dict(self._common)
        self._made: dict[int, Any] = {}

    def _call(self, function: Any, /, *args: Any, **keywords: Any) -> Any:
        if self._is_students(function):  # reached by way of an object, so not copied
            raise OverBudget
        return self._budget.call(function, *args, **keywords)

    def _function(self, like: Any) -> FunctionType:
        tree = self._trees.get(like) or source.definition(like)
        if tree is None:  # code that cannot be read cannot be put on a budget
            raise OverBudget
        code = _compiled(tree, like in self._trees and hasattr(self._budget, "note"))
        is_apart = like.__closure__ or like.__globals__ is not self._notebook
        names = dict(self._common) if is_apart else self._names
        made = self._made[id(like)] = FunctionType(code, names, like.__name__)
        made.__defaults__ = tuple(map(self.copy, like.__defaults__ or ()))
        made.__kwdefaults__ = {k: self.copy(v) for k, v in (like.__kwdefaults__ or {}).items()}
        cells = source.enclosed(like)
        for name in _names_in(code) - names.keys():
            if name in cells:
                names[name] = self.copy(cells[name].cell_contents)
            elif name in like.__globals__ and name not in ("exit", "quit"):
                names[name] = self.copy(like.__globals__[name])
        return made

    def _is_students(self, value: Any) -> bool:
        """Whether this function, method or class works on the real notebook."""
        if isinstance(value, type):
            return value.__module__ == self._notebook.get("__name__", "builtins") and any(
                map(self._is_students, vars(value).values())
            )
        names = getattr(value, "__globals__", None)
        if names is None or _BUDGET in names or id(value) in self._given:
            return False
        return names is self._notebook or names.get("__name__") == "__main__"

    def copy(self, value: Any) -> Any:
        if id(value) in self._made:
            return self._made[id(value)]
        if not self._is_students(value):
            if isinstance(value, ModuleType | type | FunctionType):
                return value
            size(value)
            return copy.deepcopy(value, self._made)
        if not isinstance(value, type):
            return self._function(value)
        made = self._made[id(value)] = type(value.__name__, value.__bases__, {})
        for name, part in vars(value).items():
            if isinstance(part, FunctionType) or not name.startswith("__"):
                setattr(made, name, self.copy(part))
        return made


@lru_cache(maxsize=256)
def _names_in(code: CodeType) -> frozenset[str]:
    inner = (_names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return frozenset(code.co_names).union(*inner)


@lru_cache(maxsize=256)
def _compiled(tree: ast.FunctionDef, noting: bool) -> CodeType:
    return source.compiled(_budgeted(tree, noting))


def _through(method: str, *arguments: Any) -> ast.Call:
    function = ast.Attribute(ast.Name(_BUDGET, ast.Load(), **_PLACE), method, ast.Load(), **_PLACE)
    nodes: list[Any] = [
        item if isinstance(item, ast.AST) else ast.Constant(item, **_PLACE) for item in arguments
    ]
    return ast.Call(function, nodes, [], **_PLACE)


def _field(value: Any, noting: bool) -> Any:
    if isinstance(value, list):
        return [_field(item, noting) for item in value]
    return _budgeted(value, noting) if isinstance(value, ast.AST) and value._fields else value


@lru_cache(maxsize=4096)  # two changes of one function share most of their nodes
def _budgeted(old: ast.AST, noting: bool) -> Any:
    """A copy of the tree in which whatever can build a value, or loop, asks the budget first."""
    node: Any = type(old)(**{name: _field(value, noting) for name, value in ast.iter_fields(old)})
    vars(node).update(_PLACE)
    match node:
        case ast.BinOp():
            node = _through("operate", _OPERATORS[type(node.op)], node.left, node.right)
        case ast.Compare(ops=[op]) if type(op) in _OPERATORS:
            node = _through("operate", _OPERATORS[type(op)], node.left, *node.comparators)
        case ast.Compare(ops=[ast.In() | ast.NotIn()]):
            node.comparators = [_through("given", *node.comparators)]
        case ast.Call():
            node.func, node.args = ast.Name(_CALL, ast.Load(), **_PLACE), [node.func, *node.args]
        case ast.Subscript(ctx=ast.Load()):
            node = _through("item", node.value, node.slice)
        case ast.AugAssign():
            left = copy.copy(node.target)
            left.ctx = ast.Load()
            node.value = _through("right_side", _OPERATORS[type(node.op)], left, node.value)
            after = _through("note", id(old), left) if noting else _through("made", left)
            both = [node, ast.Expr(after, **_PLACE)]
            node = ast.If(ast.Constant(True, **_PLACE), both, [], **_PLACE)
        case ast.List(ctx=ast.Load()) | ast.Tuple(ctx=ast.Load()) | ast.Dict() | ast.ListComp():
            node = _through("given", node)  # a browser dies when it frees very deep lists
        case ast.While():
            node.test = _through("made", node.test)
        case ast.For() | ast.comprehension():
            node.iter = _through("each", node.iter)
        case (
            ast.Return(value=ast.expr())
            | ast.Starred(ctx=ast.Load())
            | ast.Assign(targets=[ast.Subscript() | ast.Tuple()])
        ):
            node.value = _through("given", node.value)
    is_read = not isinstance(getattr(old, "ctx", None), ast.Store | ast.Del)
    return _through("note", id(old), node) if noting and is_read and type(old) in _NOTED else node
