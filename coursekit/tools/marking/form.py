"""The notebook that nbgrader's form shows for one student: questions, answers and rubrics.

The form puts Markdown into its page as it is, and a script there could change the marks. So the
student's text goes in as finished HTML in which it is escaped.
"""

from collections.abc import Sequence
from functools import partial

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from coursekit.exercises.feedback import as_html
from coursekit.tools.marking.inbox import Upload
from coursekit.tools.marking.judge import Marked, Run
from coursekit.tools.marking.markup import rendered
from coursekit.tools.marking.session import Output
from coursekit.tools.marking.sheet import Sheet, is_private, tags
from coursekit.tools.marking.work import Slot

REVIEW = "whole-submission"  # no part can have this name


def form_of(
    sheet: Sheet,
    marked: Marked,
    slots: list[Slot],
    run: Run,
    beside: Sequence[Upload],
    files: str,
    version: str,
) -> NotebookNode:
    """`files` shows what lies `beside`. The server refuses a mark for an earlier `version`."""
    cells = [_graded(new_markdown_cell(_review(marked, files, version)), REVIEW, 0)]
    escaped = partial(rendered, beside=beside, mathml=False)
    pointer = "<p><strong>Look also at the files at the top.</strong></p>" * bool(beside)
    for slot in slots:
        part = slot.part
        code = [_code(source, output) for place, source, output in run if place is slot]
        texts = [cell for cell in slot.own if not cell.is_code]
        if part and part.written:
            answer = "".join(map(escaped, slot.own)) or "<p>There is no answer here.</p>"
            cells.append(
                _graded(new_markdown_cell(_block(answer + pointer)), part.name, part.points)
            )
            cells += [*code, *_guidance(sheet, part.cell_id)]
            continue
        if part:
            first, *rest = code or [new_code_cell("# There is no answer.")]
            cells += [_graded(first, part.name, part.points), *rest]
            if reason := marked.verdicts[part.name].reason:
                cells.append(new_markdown_cell(_block(as_html(reason), "warning")))
        elif slot.given.cell_type == "markdown":
            cells += [_markdown(slot.given.source, slot.given), *code]
        else:
            cells += code[1:] if "checks" in tags(slot.given) else code
        for text in texts:
            heading = "<p><strong>The student's own text</strong></p>"
            cells.append(new_markdown_cell(_block(heading + escaped(text), "info")))
    language = {"name": "python", "pygments_lexer": "ipython3"}
    return new_notebook(cells=cells, metadata={"language_info": language})


def _review(marked: Marked, files: str, version: str) -> str:
    lines = [*marked.flags.values(), *marked.notes]
    if marked.flags:
        lines.append("Correct any marks below. Then press Resolve here to release them.")
    text = "".join(f"<p>{as_html(line)}</p>" for line in lines or ["Nothing is flagged."])
    text = f'<p data-version="{version}"><strong>The submission as a whole</strong></p>{text}'
    return _block(text + files, "danger" if marked.flags else "")


def _guidance(sheet: Sheet, cell_id: str) -> list[NotebookNode]:
    """The model answer, and the private text that follows it."""
    cells = sheet.notebook.cells
    model, *later = cells[[cell.id for cell in cells].index(cell_id) :]
    guidance = [_markdown(f"**Model answer.**\n\n{model.source}", model, quoted=True)]
    while later and is_private(later[0]) and later[0].cell_type == "markdown":
        guidance.append(_markdown(later[0].source, later.pop(0), quoted=True))
    return guidance


def _markdown(source: str, cell: NotebookNode, quoted: bool = False) -> NotebookNode:
    """The instructor's own text. The form shows no attachments, so they go into the text."""
    for name, bundle in cell.get("attachments", {}).items():
        for kind, data in bundle.items():
            source = source.replace(f"attachment:{name}", f"data:{kind};base64,{data}")
    return new_markdown_cell(f'<div class="well">\n\n{source}\n\n</div>' if quoted else source)


def _graded(cell: NotebookNode, name: str, points: float) -> NotebookNode:
    cell.metadata.nbgrader = {
        **{"schema_version": 3, "grade_id": name, "points": points},
        **{"grade": True, "solution": True, "locked": False},
    }
    return cell


def _code(source: str, output: Output) -> NotebookNode:
    text = f"[Stopped: {output.stopped}]" if output.stopped else output.text
    outputs = [new_output("stream", text=text)] if text else []
    outputs += [new_output("display_data", {"image/png": png}) for png in output.pictures]
    return new_code_cell(source, outputs=outputs)


def _block(markup: str, alert: str = "") -> str:
    """On one line, which Markdown then leaves alone."""
    kind = f' class="alert alert-{alert}"' if alert else ""
    return f"<div{kind}>{markup}</div>".replace("\r", "").replace("\n", "&#10;")
