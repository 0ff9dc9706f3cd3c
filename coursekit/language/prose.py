"""Which parts of Python code are prose: comments, docstrings, and strings that a student reads."""

import ast
import inspect
import io
import json
import re
import tokenize
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from coursekit.language import placeholders

# Arguments that are shown, by position or by keyword. There, even one word is prose.
_SHOWN_ARGUMENTS = {
    **dict.fromkeys(["say", "phrase", "Markdown", "Lab", "Question"], (0,)),
    **dict.fromkeys(["slider", "ladder", "switch"], (0,)),
    **dict.fromkeys(["menu", "Option"], (0, 1)),
    **dict.fromkeys(["Mistake", "Diagnosis", "Text", "Picture", "Scene"], (1,)),
    **dict.fromkeys(["Handle", "panel_around"], (1, 2)),
    "Panel": (2, 3, 4),
    "data_space": (2,),
    "Area": (3,),
    "Line": (4,),
    "print": range(99),
}
_SHOWN_KEYWORDS = {"label", "title", "xlabel", "ylabel", "alt", "hints", "explanation", "readouts"}
_SHOWN_KEYWORDS |= {"index"}  # the headings of a table
# Arguments that code depends on, whatever they look like.
_CODE_ARGUMENTS = {"Mistake": (0, 2), "Diagnosis": (0,), "rng_for": (1,), "TypeVar": (0,)}
_CODE_KEYWORDS = {"name", "solution", "cases", "cause", "loc"}

_WORD = re.compile(r"[A-Za-z][a-z]")
_SENTENCE = re.compile(r"(?s)[^a-z].* .*[.?!:][)\"”]?|[a-z]+ [a-z]+ .*[a-z`]\.")
_TWO_WORDS = re.compile(r"[A-Za-z]*[a-z]{2}[,:]? [^ ]|[^ ] \(?[a-z]{2,}")
_CODE = re.compile(r"[_=@\[\]*<>\\]|\w\(|[a-z]\.[a-z]| [-+/] |^\s*(return|if|for|in|else|not) ")
_DIRECTIVE = re.compile(r"(BEGIN|END) [A-Z]+|noqa|type:|fmt:|NBVAL|[\w.]+\(.*\)$")


class Passage(NamedTuple):
    """Some prose, and the lines (from 1) and columns (in bytes) where it starts and ends."""

    text: str
    kind: Literal["string", "f-string", "docstring", "comment"]
    start: tuple[int, int]
    end: tuple[int, int]


def is_prose(text: str, shown: bool) -> bool:
    bare = re.sub(r"`[^`]*`|\{[^{}]*\}", "0", text)
    if not _WORD.search(bare):
        return shown and "}: " in text  # no word, but a colon is set differently in each language
    if shown or (_SENTENCE.fullmatch(bare.strip()) and "\n    " not in bare):
        return True
    return bool(_TWO_WORDS.search(bare)) and not _CODE.search(re.sub(r"[α-ω] =", "", bare))


def _template(node: ast.JoinedStr) -> str:
    """An f-string's text, with each expression in its braces."""

    def piece(part: ast.expr) -> str:
        if isinstance(part, ast.Constant):
            return str(part.value).replace("{", "{{").replace("}", "}}")
        assert isinstance(part, ast.FormattedValue)
        conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
        spec = part.format_spec
        layout = f":{_template(spec)}" if isinstance(spec, ast.JoinedStr) else ""
        return f"{{{ast.unparse(part.value)}{conversion}{layout}}}"

    return "".join(map(piece, node.values))


def called_name(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def _prints(node: ast.AST) -> bool:
    return any(isinstance(n, ast.Call) and called_name(n) == "print" for n in ast.walk(node))


def _printed_table(statement: ast.stmt) -> str:
    """The `fits` of `for name, theta in fits.items(): print(name, …)`, whose keys are labels."""
    match statement:
        case ast.For(iter=ast.Call(ast.Attribute(ast.Name(name), "items"))) if _prints(statement):
            return name
    return ""


def _children(node: ast.AST, shown: bool) -> Iterator[tuple[ast.AST, bool]]:
    """The parts of a node that may hold prose, and whether each is shown as it stands."""
    match node:
        case ast.Module(body=body):
            tables = {_printed_table(statement) for statement in body}
            for statement in body:
                match statement:
                    case ast.Assign([ast.Name(name)], ast.Dict() as table) if name in tables:
                        yield table, True
                    case _:
                        yield statement, False
        case ast.For(iter=ast.List(elts=rows)) if _prints(node):
            for row in rows:  # for name, w in [("plain", 0), ("corrected", 1)]: print(name, …)
                if isinstance(row, ast.Tuple):
                    yield from ((cell, place == 0) for place, cell in enumerate(row.elts))
                else:
                    yield row, False
            yield from ((child, False) for child in (*node.body, *node.orelse))
        case ast.Call():
            name = called_name(node)
            yield node.func, False
            for place, argument in enumerate(node.args):
                if place not in _CODE_ARGUMENTS.get(name, ()):
                    yield argument, place in _SHOWN_ARGUMENTS.get(name, ())
            for keyword in node.keywords:
                # A Challenge's mistakes are examples for the tests.
                hidden = (name, keyword.arg) == ("Challenge", "mistakes")
                if keyword.arg not in _CODE_KEYWORDS and not hidden:
                    yield keyword.value, keyword.arg in _SHOWN_KEYWORDS
        case ast.Dict():
            # Where one key is a phrase, the keys are labels, single words included.
            keys = [key for key in node.keys if key]
            are_labels = shown or any(any(strings(key)) for key in keys)
            yield from ((key, are_labels) for key in keys)
            yield from ((value, False) for value in node.values)
        case ast.Assign(targets=[ast.Name(id=name)]):
            yield node.value, name in ("sentence", "readouts")
        case ast.Assign(targets=[ast.Subscript(value=ast.Name(id="readouts"), slice=key)]):
            yield from ((key, True), (node.value, False))
        case ast.Compare() | ast.arg():
            return
        case _:
            passes_on = isinstance(node, ast.List | ast.Tuple | ast.IfExp | ast.BinOp | ast.BoolOp)
            yield from ((child, shown and passes_on) for child in ast.iter_child_nodes(node))


def strings(node: ast.AST, shown: bool = False) -> Iterator[Passage]:
    """The docstrings and the prose strings under a node."""

    def passage(text: str, kind: Literal["string", "f-string", "docstring"]) -> Passage:
        assert isinstance(node, ast.expr | ast.stmt)
        end = node.end_lineno or 0, node.end_col_offset or 0
        return Passage(text, kind, (node.lineno, node.col_offset), end)

    match node:
        case ast.Expr(value=ast.Constant(value=str(text))):
            yield passage(inspect.cleandoc(text), "docstring")
        case ast.Constant(value=str(text)):
            if is_prose(text, shown):
                yield passage(text, "string")
        case ast.JoinedStr():
            if is_prose(_template(node), shown):
                yield passage(_template(node), "f-string")
        case _:
            for child, child_shown in _children(node, shown):
                yield from strings(child, child_shown)


def _comments(code: str) -> list[Passage]:
    """Comments on neighbouring lines of their own are one passage."""
    found: list[Passage] = []
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        text = token.string.removeprefix("#").strip()
        if token.type != tokenize.COMMENT or _DIRECTIVE.match(text) or not _WORD.search(text):
            continue
        line, before = token.start[0], token.line[: token.start[1]]
        start = line, len(before.encode())
        end = line, start[1] + len(token.string.encode())
        if found and not before.strip() and (found[-1].end[0] + 1, found[-1].start[1]) == start:
            found[-1] = found[-1]._replace(text=f"{found[-1].text}\n{text}", end=end)
        else:
            found.append(Passage(text, "comment", start, end))
    return found


def passages(code: str) -> list[Passage]:
    """All the prose of a cell, in order. A cell that is not plain Python has none."""
    try:
        found = [*strings(ast.parse(code)), *_comments(code)]
    except SyntaxError:
        return []
    return sorted(found, key=lambda passage: passage.start)


def _written(text: str, passage: Passage) -> str:
    """Code that holds this text, and can do nothing that the passage did not."""
    indent = "\n" + " " * passage.start[1]
    if passage.kind == "comment":
        return indent.join(f"# {line}" for line in text.splitlines())
    if passage.kind == "docstring":
        body = text.replace("\\", "\\\\").replace('"""', '\\"""')
        body = re.sub(r'"$', r'\\"', re.sub(r"\n(?!\n)", indent, body))
        return '"""' + body + (indent if "\n" in text else "") + '"""'
    return ("f" if passage.kind == "f-string" else "") + json.dumps(text, ensure_ascii=False)


def translate_code(code: str, translate: Callable[[str], str]) -> str:
    """The same code with its prose translated."""
    raw = code.encode()
    starts = [0, 0, *(match.end() for match in re.finditer(b"\n", raw))]
    for passage in reversed(passages(code)):
        text = translate(passage.text)
        if text != passage.text and placeholders(text) == placeholders(passage.text):
            start, end = (starts[line] + column for line, column in (passage.start, passage.end))
            raw = raw[:start] + _written(text, passage).encode() + raw[end:]
    return raw.decode()
