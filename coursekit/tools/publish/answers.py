"""Take typed answers out of a notebook, with every output that could give them away."""

import ast
import copy
import re
from collections.abc import Iterator
from functools import cache

from nbformat import NotebookNode

from coursekit.language import ENGLISH, language, say, speaking
from coursekit.lessons import lesson_paths
from coursekit.tools.notebook_files import read_notebook
from coursekit.tools.publish import stubs
from coursekit.tools.publish.cells import NOT_ATTEMPTED, html_of, is_sheet, language_of, tagged
from coursekit.tools.publish.live.kernel.statements import names_in
from coursekit.tools.translation.notebook import translate_notebook

_REVEALING = ("ck-correct", "ck-solution", "ck-wrong")


def remove_answers(notebook: NotebookNode, name: str) -> list[str]:
    """Make every exercise blank again. Returns a line for each thing that was taken out."""
    with speaking(language_of(notebook)):
        return _remove_answers(notebook, name)


def _remove_answers(notebook: NotebookNode, name: str) -> list[str]:
    notebook.metadata.pop("widgets", None)  # a lab's saved state shows what an answer drew
    numbered = [(n, cell) for n, cell in enumerate(notebook.cells, 1) if cell.cell_type == "code"]
    exercises = _exercise_cells([cell for _, cell in numbered])
    report = list(_empty_boxes(notebook, name))
    answered: set[str] = set()  # names whose value came from an answer
    imported: set[str] = set()
    blank_since: dict[str, int] = {}  # an output older than its blank exercise may show an answer
    for index, (number, cell) in enumerate(numbered):
        where, count = f"{name}, cell {number}", cell.execution_count or 0
        read, defined, changed = _names_in_cell(cell.source, imported)
        if exercise := exercises.get(index):
            variable = stubs.answer_name(cell.source, exercise)
            model = "" if is_sheet(notebook) else _course_stub(exercise)
            stub = _stub(cell, exercise, model)
            judged = any(NOT_ATTEMPTED not in html_of(o) for o in cell.outputs)
            if stub != cell.source:
                report.append(f"{where}: what was typed in exercise {exercise} is left out.")
            elif model and stubs.code_of(stub) != stubs.code_of(model):
                report.append(
                    f"{where}: exercise {exercise} is published with your own code in it."
                )
            if stub != cell.source or judged:
                answered |= {variable, *defined}
                cell.source = stub
                _reset_outputs(cell)
            blank_since[variable] = count
            continue
        if not _as_in_the_course(cell):
            for exercise in sorted(defined & blank_since.keys()):
                report.append(f"{where}: it defines {exercise} again, and is published as it is.")
        stale = any(count < blank_since[used] for used in read & blank_since.keys())
        if read & answered or stale:
            answered |= defined | changed
        else:
            answered -= defined
            if not _shows_a_verdict(cell):
                continue
        if cell.outputs and not _reset_outputs(cell):
            report.append(f"{where}: its output is left out, as it may show an answer.")
    return report


def _names_in_cell(source: str, imported: set[str]) -> tuple[set[str], set[str], set[str]]:
    """What a cell reads, defines and may change. `imported` gathers the imported names."""
    try:
        nodes = ast.parse(source).body
    except (SyntaxError, ValueError):  # a magic, such as %timeit
        return set(re.findall(r"\w+", source)), set(), set(re.findall(r"(\w+)\s*=", source))
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    names = names_in(*(node for node in nodes if node not in imports))
    imported |= names_in(*imports).binds
    imported -= names.binds
    return names.reads | names.reads_later, names.binds, names.changes - imported


def _empty_boxes(notebook: NotebookNode, name: str) -> Iterator[str]:
    """A homework sheet also has a cell for the student's ID, and cells for written answers."""
    for number, cell in enumerate(notebook.cells, start=1):
        blank, tags = cell.source, cell.metadata.get("tags", [])
        if "input:student_id" in tags:
            blank = re.sub(r"""(?m)^(student_id *= *)(".*?"|'.*?'|\w+)""", r'\1""', blank)
        elif cell.cell_type == "markdown" and any(tag.startswith("answer:") for tag in tags):
            blank = say("*Write your answer here.*")
        if blank != cell.source:
            cell.source = blank
            yield f"{name}, cell {number}: what was typed in it is left out."


def _exercise_cells(cells: list[NotebookNode]) -> dict[int, str]:
    """The exercise of each cell that holds an answer: a tag is easily forgotten."""
    found = {}
    for index, cell in enumerate(cells):
        if not tagged(cell, "exercise") and _as_in_the_course(cell):
            continue  # a worked example
        if not (name := tagged(cell, "exercise") or stubs.checked_name(cell.source)):
            continue
        variable = stubs.answer_name(cell.source, name)
        only_checks = cell.source.strip() in (
            f"exercises.check({name})",
            f'exercises.check("{name}", {name})',
        )
        earlier = [i for i in range(index) if stubs.definitions(cells[i].source, variable)]
        found[earlier[-1] if only_checks and earlier else index] = name
    return found


def _course_stub(exercise: str) -> str:
    cells = _course_cells(language())
    return next((c.source for c in cells if tagged(c, "exercise") == exercise), "")


def _stub(cell: NotebookNode, exercise: str, model: str) -> str:
    """`model` is the course's blank cell, if the exercise is one of the course's."""
    source = cell.source
    begun = model and (_shows_a_verdict(cell) or stubs.gaps(source) < stubs.gaps(model))
    if stubs.is_open(source, stubs.answer_name(source, exercise)) and not begun:
        return stubs.without_commented_code(source, model)  # an instructor may improve a stub
    if model and "exercises.add" not in source:
        return stubs.with_docstring_of(source, model, exercise)
    return stubs.stub_from(source, exercise)


def _shows_a_verdict(cell: NotebookNode) -> bool:
    return any(mark in html_of(output) for output in cell.outputs for mark in _REVEALING)


def _reset_outputs(cell: NotebookNode) -> bool:
    """Give a cell the outputs that it has in the course, if it is there, and else none."""
    same = _as_in_the_course(cell)
    cell.outputs = copy.deepcopy(same.outputs) if same else []
    return same is not None and language() == ENGLISH  # a translation has no outputs


def _as_in_the_course(cell: NotebookNode) -> NotebookNode | None:
    cells = _course_cells(language())
    same = (c for c in cells if (c.id, c.source) == (cell.get("id"), cell.source))
    return next(same, None)


@cache
def _course_cells(language: str) -> list[NotebookNode]:
    """The course's code cells. In a clone, a lesson that was itself typed in is no model."""
    cells = []
    for path in lesson_paths():
        translate_notebook(notebook := read_notebook(path), path.name, language)
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        if all(_is_untouched(cell) for cell in code):
            cells += code
    return cells


def _is_untouched(cell: NotebookNode) -> bool:
    name = tagged(cell, "exercise")
    return not name or (
        stubs.is_open(cell.source, stubs.answer_name(cell.source, name))
        and not _shows_a_verdict(cell)
    )
