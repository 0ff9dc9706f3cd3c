"""The small changes to an expression or a block that undo a common slip, or make one."""

import ast
import copy
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from coursekit.language.prose import called_name

# The kind of slip, the text that differs by it, and perhaps the part that the change takes away.
Rewrites = Iterator[tuple[str, ...]]

_SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
# Operators and functions that are taken for one another, either way.
_MIXED_UP = {
    "ties": "<,<= >,>=",
    "comparison-reversed": "<,> <=,>= <,>= <=,> ==,!=",
    "sign": "+,-",
    "upside-down": "*,/",
    "entrywise-product": "*,@",
    "whole-division": "//,/",
    "and-for-or": "&,| any,all",
    "wrong-operator": "+,* ==,<= ==,>=",
    "min-for-max": "min,max argmin,argmax minimum,maximum",
    "value-for-position": "max,argmax min,argmin sort,argsort",
    "max-for-maximum": "max,maximum min,minimum",
    "wrong-function": "mean,median nanmean,nanmedian median,nanmedian mean,nanmean std,var "
    "log,log2 log,log10 log,exp zeros,ones floor,ceil sum,cumsum sum,prod len,sum",
}
_SWAPS = [("sum-for-mean", "sum", "mean"), ("mean-for-sum", "mean", "sum")] + [
    (cause, *pair.split(",")[::way])
    for cause, pairs in _MIXED_UP.items()
    for pair in pairs.split()
    for way in (1, -1)
]
_REDUCTIONS = {"sum", "mean", "max", "min", "argmax", "argmin", "std", "var", "norm", "any", "all"}
_REDUCTIONS |= {"median", "nanmedian", "nanmean", "cumsum", "sort", "argsort"}
_NEEDLESS = {"abs": "absolute-value", "sqrt": "square-root", "round": "rounding", "int": "rounding"}
_NEEDLESS |= dict.fromkeys(("deg2rad", "radians", "rad2deg", "degrees"), "degrees")
_NP = "__import__('numpy')"  # the student may know NumPy by any name
# The fewest dimensions of a value for which each makes sense.
_AROUND = [
    ("sign", "-{}", 0),
    ("absolute-value", "abs({})", 0),
    ("square-root", "{} ** 0.5", 0),
    ("square-root", "{} ** 2", 0),
    ("factor-of-two", "2 * {}", 0),
    ("factor-of-two", "{} / 2", 0),
    ("not-added-up", _NP + ".sum({})", 1),
    ("unsorted", _NP + ".sort({})", 1),
    ("reversed-order", "{}[::-1]", 1),
    ("first-entry", "{}[1:]", 1),
    ("shared-array", "{}.copy()", 1),
    ("rows-for-columns", "{}.T", 2),
]


class Names(NamedTuple):
    """A function's variables, and what a run has shown of them. Most changes make no sense."""

    arguments: list[str]
    variables: list[str]  # the arguments too
    seen: Mapping[ast.AST | str, Any]  # a value of each expression, and of each variable

    @classmethod
    def of(cls, tree: ast.FunctionDef, seen: Mapping[ast.AST, Any]) -> "Names":
        arguments = [node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)]
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        stored = [name.id for name in names if isinstance(name.ctx, ast.Store)]
        values: dict[Any, Any] = {name.id: seen[name] for name in names if name in seen}
        return cls(arguments, list(dict.fromkeys(arguments + stored)), values | dict(seen))

    def may_have(self, key: ast.AST | str, *dimensions: int | None) -> bool:
        return key not in self.seen or self.dimensions(key) in dimensions

    def is_length(self, node: ast.expr) -> bool:
        value = self.seen.get(node)
        if not isinstance(value, int | float):
            return _text(node).startswith("(len(")
        arrays = (item for item in self.seen.values() if isinstance(item, np.ndarray) and item.ndim)
        return value > 1 and any(len(array) == value for array in arrays)

    def dimensions(self, key: ast.AST | str) -> int | None:
        value = self.seen.get(key)
        if isinstance(value, int | float | list | np.ndarray | np.generic):
            return getattr(value, "ndim", int(isinstance(value, list)))
        return None


def _text(node: ast.expr) -> str:
    return f"({ast.unparse(node)})"


def altered(node: Any, **fields: Any) -> Any:
    other = copy.copy(node)
    vars(other).update(fields)
    return other


def _swaps(word: str | None) -> Rewrites:
    return ((cause, new) for cause, old, new in _SWAPS if old == word)


def of_expression(node: ast.expr, names: Names) -> Rewrites:
    """The kind of each slip, and the text of the expression that differs by it."""
    text = _text(node)
    match node:
        case ast.Constant(value=bool() as value):
            yield "wrong-constant", str(not value)
        case ast.Constant(value=int() | float() as value):
            yield from _of_number(value, names)
        case ast.Name(ctx=ast.Load()):
            if node.id not in names.variables and not names.dimensions(node):
                return  # a module or a function
            for name in names.variables:
                alike = node not in names.seen or names.may_have(name, names.dimensions(node))
                if name != node.id and alike:
                    yield "wrong-name", name, node.id
        case ast.UnaryOp(op=ast.USub() | ast.Not() | ast.Invert()):
            cause = "sign" if isinstance(node.op, ast.USub) else "comparison-reversed"
            yield cause, _text(node.operand)
        case ast.BoolOp():
            joint = " or " if isinstance(node.op, ast.And) else " and "
            yield "and-for-or", joint.join(map(_text, node.values))
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            for cause, symbol in _swaps(_SYMBOLS.get(type(op))):
                yield cause, f"{_text(left)} {symbol} {_text(right)}"
        case ast.BinOp() if type(node.op) in _SYMBOLS:
            yield from _of_operation(node, names)
        case ast.Call():
            yield from _of_call(node)
        case ast.Subscript():
            yield from _of_subscript(node)
        case ast.Tuple(elts=[first, second], ctx=ast.Load()) if ":" not in text:
            yield "wrong-order", f"({_text(second)}, {_text(first)})"
            yield "extra-step", _text(first), ast.unparse(second)
            yield "extra-step", _text(second), ast.unparse(first)
        case ast.Attribute(attr="T"):
            yield "rows-for-columns", _text(node.value)
    is_value = isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript | ast.UnaryOp)
    if is_value and not isinstance(getattr(node, "ctx", None), ast.Store):
        yield from _around(node, names)


def _around(node: ast.expr, names: Names) -> Rewrites:
    text = _text(node)
    value: Any = names.seen.get(node)
    if isinstance(node, ast.Call) and isinstance(value, tuple):
        yield "whole-tuple", f"{text}[0]"
    if not names.may_have(node, 0, 1, 2, 3):
        return
    for cause, form, least in _AROUND:
        if names.may_have(node, *range(least, 4)):
            yield cause, form.format(text)
    if names.dimensions(node) == 2 and 1 in np.shape(value):
        yield "column-for-row", f"{_NP}.asarray({text}).ravel()"
    is_whole = isinstance(value, np.ndarray) and value.dtype.kind == "i"
    if isinstance(node, ast.Name) and is_whole and set(value.flat) in ({-1, 1}, {0, 1}):
        yield "assumed-labels", f"({text} + 1) // 2" if -1 in value else f"2 * {text} - 1"
    lengths = set()
    for name in names.arguments:
        if names.may_have(name, 0, 1):
            yield "missing-factor", f"{text} * {name}", name
        length = len(names.seen[name]) if names.dimensions(name) else name
        if names.may_have(name, 1, 2) and length not in lengths and not names.is_length(node):
            lengths.add(length)
            yield "sum-for-mean", f"{text} / len({name})"


def _of_number(value: float, names: Names) -> Rewrites:
    yield from (("fixed-constant", name) for name in names.variables if names.may_have(name, 0))
    for other in (0, 1, -1, 2, 0.5):
        if other != value:
            yield "wrong-constant", str(other), str(value)
    if isinstance(value, int) and value > 1:
        for name in names.variables:
            sizes = (f"len({name})", f"{name}.shape[1]", f"{name}.max() + 1")
            yield from (("fixed-size", size) for size in sizes if names.may_have(name, 1, 2))


def _of_operation(node: ast.BinOp, names: Names) -> Rewrites:
    left, symbol, right = _text(node.left), _SYMBOLS[type(node.op)], _text(node.right)
    yield from ((cause, f"{left} {other} {right}") for cause, other in _swaps(symbol))
    if turned := {"-": "sign", "/": "upside-down", "@": "rows-for-columns"}.get(symbol):
        yield turned, f"{right} {symbol} {left}"
    if symbol == "^" or (symbol, right) == ("*", "(2)"):
        yield "power-sign", f"{left} ** {right}"
    if symbol == "//":
        yield "rounded-down", f"-(-{left} // {right})"
    for kept, part in ((left, node.right), (right, node.left)):
        dropped = _text(part)
        if symbol in "+-" and dropped == "(1)":
            yield "off-by-one", kept
        elif symbol == "**":
            yield "square-root", left
        elif symbol in "*/" and dropped in ("(2)", "(0.5)"):
            yield "factor-of-two", kept
        elif symbol == "/" and dropped == right and names.is_length(part):
            yield "mean-for-sum", kept
        else:
            yield "extra-step", kept, dropped[1:-1]
    if len(terms := _flattened(node)) <= 11:
        yield from (("brackets", text) for text in _bracketings(terms))
    call = node.left  # f(a) * b for f(a * b); inside `len`, the operation would just vanish
    if (
        isinstance(call, ast.Call)
        and ast.unparse(call.func) != "len"
        and any(not isinstance(first, ast.Constant) for first in call.args[:1])  # nor an axis
    ):
        inner = ast.BinOp(call.args[0], node.op, node.right)
        yield "brackets", _text(altered(call, args=[inner, *call.args[1:]]))


def _flattened(node: ast.expr) -> list[str]:
    """Operands and operators in turn. A power stays whole, or a regrouped one could be huge."""
    if isinstance(node, ast.BinOp) and _SYMBOLS.get(type(node.op)) in ("+", "-", "*", "/", "@"):
        return [*_flattened(node.left), _SYMBOLS[type(node.op)], *_flattened(node.right)]
    return [_text(node)]


def _bracketings(terms: list[str]) -> Iterator[str]:
    if len(terms) == 1:
        yield terms[0]
    for cut in range(1, len(terms), 2):
        for left in _bracketings(terms[:cut]):
            for right in _bracketings(terms[cut + 1 :]):
                yield f"({left} {terms[cut]} {right})"
    if len(terms) > 1 and terms[-1].endswith("** 2)"):  # a - b ** 2 for (a - b) ** 2
        yield f"({' '.join(terms)[:-5]})) ** 2"


def _of_call(node: ast.Call) -> Rewrites:
    name = called_name(node)
    for cause, other in _swaps(name):
        owner = _text(node.func.value) if isinstance(node.func, ast.Attribute) else _NP
        built_in = isinstance(node.func, ast.Name) and other in ("min", "max", "any", "all")
        function = ast.Name(other if built_in else f"{owner}.{other}")
        yield cause, _text(altered(node, func=function)), name

    def passing(**options: Any) -> str:
        kept = [keyword for keyword in node.keywords if keyword.arg not in options]
        added = [ast.keyword(key, ast.Constant(value)) for key, value in options.items()]
        return _text(altered(node, keywords=kept + added))

    if name in _REDUCTIONS:
        yield from (("axis", passing(axis=axis)) for axis in (0, 1, None))
        yield "keepdims", passing(keepdims=True)
        if not any(ast.unparse(keyword) == "axis=1" for keyword in node.keywords):
            yield "axis", passing(axis=1, keepdims=True)
    if name in ("std", "var"):
        yield from (("ddof", passing(ddof=ddof)) for ddof in (0, 1))
    if not node.args:
        return
    first, *rest = node.args
    yield _NEEDLESS.get(name, "extra-step"), _text(first), ast.unparse(node.func)
    if name in ("int", "floor", "ceil"):
        yield "not-nearest", f"round({_text(first)})"
    if name == "linspace":
        yield from (("end-point", passing(endpoint=kept)) for kept in (False, True))
    if name in ("range", "arange"):
        for place, argument in enumerate(node.args):
            for moved in _off_by_one(argument):
                arguments = [*node.args[:place], moved, *node.args[place + 1 :]]
                yield "off-by-one", _text(altered(node, args=arguments))
    if isinstance(first, ast.BinOp):  # f(a * b) for f(a) * b
        inner = altered(node, args=[first.left, *rest])
        yield "brackets", _text(ast.BinOp(inner, first.op, first.right))
    if len(rest) in (1, 2):
        *others, a, b = node.args
        cause = "comparison-reversed" if name == "where" else "wrong-name"
        yield cause, _text(altered(node, args=[*others, b, a]))


def _off_by_one(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.Slice):
        ends = {end: getattr(node, end) for end in ("lower", "upper") if getattr(node, end)}
        return [altered(node, **{end: e}) for end in ends for e in _off_by_one(ends[end])]
    if isinstance(node, ast.Tuple):
        return [
            altered(node, elts=[other if item is part else item for item in node.elts])
            for part in node.elts
            for other in _off_by_one(part)
        ]
    return [ast.BinOp(node, op, ast.Constant(1)) for op in (ast.Add(), ast.Sub())]


def _of_subscript(node: ast.Subscript) -> Rewrites:
    index, whole = node.slice, _text(node.value)
    is_shape = getattr(node.value, "attr", None) == "shape"
    for other in _off_by_one(index):
        yield "rows-for-columns" if is_shape else "off-by-one", _text(altered(node, slice=other))
    parts = index.elts[::-1] if isinstance(index, ast.Tuple) else [ast.Slice(), index]
    yield "rows-for-columns", _text(altered(node, slice=ast.Tuple(parts, ast.Load())))
    yield "first-entry" if ast.unparse(index).endswith("1:") else "extra-step", whole


def of_block(block: list[Any], names: Names) -> Iterator[tuple[str, ast.stmt, list[ast.stmt]]]:
    """The kind of each slip among these statements, the one at fault, and the other block."""
    for place, statement in enumerate(block):
        before, after = block[:place], block[place + 1 :]
        match statement:
            case ast.AugAssign(op=ast.Div()) if names.is_length(statement.value):
                yield "mean-for-sum", statement, [*before, *after]
        yield from _of_statement(statement, before, after)


def _of_statement(node: Any, before: list[Any], after: list[Any]) -> Iterator[tuple[str, Any, Any]]:
    def instead(new: ast.stmt) -> list[ast.stmt]:
        return [*before, ast.copy_location(new, node), *after]

    match node:
        case ast.For() | ast.While() | ast.If():
            *most, last = node.body
            first, *rest = node.body
            is_loop = not isinstance(node, ast.If)
            returns = isinstance(last, ast.Return) and is_loop
            if most:
                cause = "return-in-loop" if returns else "indentation"
                yield cause, last, [*before, altered(node, body=most), last, *after]
                yield "indentation", first, [*before, first, altered(node, body=rest), *after]
            if after:
                cause = "return-in-loop" if isinstance(after[0], ast.Return) else "indentation"
                moved = altered(node, body=[*node.body, after[0]])
                yield cause, after[0], [*before, moved, *after[1:]]
            if before and is_loop:
                moved = altered(node, body=[before[-1], *node.body])
                yield "indentation", before[-1], [*before, moved, *after]
            for start in before if is_loop else []:
                if isinstance(start, ast.Assign) and isinstance(start.value, ast.Constant):
                    yield "not-reset", start, instead(altered(node, body=[start, *node.body]))
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target]):
            yield "overwritten", node, instead(ast.AugAssign(target, ast.Add(), node.value))
        case ast.AugAssign():
            yield "wrong-operator", node, instead(ast.Assign([node.target], node.value))
            for cause, symbol in _swaps(_SYMBOLS.get(type(node.op))):
                op = next(op for op, text in _SYMBOLS.items() if text == symbol)
                yield cause, node, instead(altered(node, op=op()))
        case ast.Expr(value=ast.BinOp() | ast.Call()):
            for name in ast.walk(node):
                if isinstance(name, ast.Name):
                    target = altered(name, ctx=ast.Store())
                    yield "not-stored", node, instead(ast.Assign([target], node.value))
        case ast.Break() | ast.Continue():
            other = ast.Continue() if isinstance(node, ast.Break) else ast.Break()
            yield "loop-exit", node, instead(other)
    yield "extra-step", node, instead(ast.Pass())
