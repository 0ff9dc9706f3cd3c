"""Read an exercise cell's code: is it answered, and what did it look like before?"""

import ast
import io
import re
import tokenize

from coursekit.tools.publish.live.kernel.statements import is_python, names_in

_CHECK = re.compile(r"""^exercises\.check\(\s*["']?(\w+)""", flags=re.MULTILINE)


def checked_name(source: str) -> str | None:
    """The exercise that this code checks."""
    found = _CHECK.findall(source)
    return found[-1] if found else None


def answer_name(source: str, exercise: str) -> str:
    """The variable or function that holds the answer: `x` in `exercises.check("name", x)`."""
    name = re.escape(exercise)
    found = re.search(rf"""check\(\s*["']{name}["']\s*,\s*([^\W\d]\w*)\s*\)""", source)
    return found[1] if found and definitions(source, found[1]) else exercise


def definitions(source: str, name: str) -> list[ast.stmt]:
    """The top-level statements that define or assign `name`."""
    own = (
        node for node in _statements(source) if not isinstance(node, ast.Import | ast.ImportFrom)
    )
    return [node for node in own if name in names_in(node).binds]


def is_open(source: str, name: str) -> bool:
    """Whether `name` still waits for its answer, with a `...` to fill in."""
    found = definitions(source, name)
    return bool(found) and is_python(source) and all(map(_has_gap, found))


def gaps(source: str) -> int:
    nodes = (node for statement in _statements(source) for node in ast.walk(statement))
    return sum(isinstance(node, ast.Constant) and node.value is ... for node in nodes)


def code_of(source: str) -> str:
    """The code without its comments, docstrings and layout."""
    statements = _statements(source)
    for function in statements:
        if isinstance(function, ast.FunctionDef) and ast.get_docstring(function):
            del function.body[0]
    return "".join(map(ast.dump, statements))


def without_commented_code(source: str, model: str) -> str:
    """Drop each comment that is Python, as `# return 2 * x` is, unless `model` has it too."""
    lines = source.split("\n")
    for token in reversed(list(tokenize.generate_tokens(io.StringIO(source).readline))):
        text, (row, column) = token.string.lstrip("# "), token.start
        if token.type != tokenize.COMMENT or token.string in model:
            continue
        is_words = re.fullmatch(r"[^\W\d]*|\w+: [^\W\d]+", text)  # as in "Hint: transpose"
        if not is_words and (is_python(text) or is_python(f"{text} pass")):
            rest = lines[row - 1][:column].rstrip()
            lines[row - 1 : row] = [rest] if rest else []
    return "\n".join(lines)


def stub_from(source: str, exercise: str) -> str:
    """The cell without its answer or working: imports, declarations, signature and docstring."""
    name, lines, statements = answer_name(source, exercise), source.split("\n"), _statements(source)
    answers = definitions(source, name)
    declarations = [s for s in statements if _text(lines, s).startswith("exercises.add")]
    start = declarations[-1].end_lineno or 0 if declarations else 0
    kept = ["\n".join(lines[:start])] if start else []
    kept += [
        _text(lines, statement)
        for statement in statements
        if isinstance(statement, ast.Import | ast.ImportFrom) and statement.lineno > start
    ]
    check = f'exercises.check("{exercise}", {name})'
    if answers and isinstance(function := answers[-1], ast.FunctionDef):
        docstring = _docstring(source, function)
        body = "".join(f"    {line}\n" for line in (docstring, "...") if line)
        stub = f"def {name}({ast.unparse(function.args)}):\n{body}\n"
        check = f"exercises.check({name})" if name == exercise else check
    else:
        stub = f"{name} = ...\n"
    return "\n\n".join([*kept, f"{stub}\n{check}" if checked_name(source) else stub.rstrip()])


def with_docstring_of(source: str, stub: str, name: str) -> str:
    """`stub`, with the docstring that `source` gives the function: it may have been reworded."""
    old, new = (
        _docstring(code, found[-1]) if (found := definitions(code, name)) else ""
        for code in (stub, source)
    )
    return stub.replace(old, new, 1) if old and new else stub


def _statements(source: str) -> list[ast.stmt]:
    """Of a half-typed answer, the part that is Python."""
    lines = source.split("\n")
    for end in range(len(lines), 0, -1):
        for ending in ("", "\n    ..."):
            if is_python(code := "\n".join(lines[:end]) + ending):
                return ast.parse(code).body
    return []


def _text(lines: list[str], statement: ast.stmt) -> str:
    return "\n".join(lines[statement.lineno - 1 : statement.end_lineno])


def _docstring(source: str, function: ast.stmt) -> str:
    if not isinstance(function, ast.FunctionDef) or not ast.get_docstring(function):
        return ""
    return ast.get_source_segment(source, function.body[0]) or ""


def _has_gap(node: ast.AST) -> bool:
    """A `...` left beside a typed answer is no gap, and neither is the one in `X[..., 0]`."""
    if isinstance(node, ast.Constant):
        return node.value is ...
    if isinstance(node, ast.Subscript):
        return False
    if isinstance(block := getattr(node, "body", None), list):
        code = [s for s in block if not isinstance(getattr(s, "value", None), ast.Constant)]
        values = [s for s in block if not isinstance(s, ast.Expr)]
        return any(map(_has_gap, values if code or values else block))
    return any(map(_has_gap, ast.iter_child_nodes(node)))
