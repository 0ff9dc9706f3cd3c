"""Answers that a person marks may lie anywhere: in another cell, or in a photograph."""

import html
import shutil
from collections.abc import Sequence
from pathlib import Path

from coursekit.tools.marking.inbox import Upload
from coursekit.tools.marking.judge import NOT_ATTEMPTED, Marked
from coursekit.tools.marking.markup import picture, rendered
from coursekit.tools.marking.work import Cell, Slot

BESIDE = "beside"


def stray_text(slots: list[Slot]) -> list[Cell]:
    """The student's own text outside the written parts."""
    return [cell for slot in slots if not slot.is_written for cell in slot.own if cell.is_text]


def complete(marked: Marked, slots: list[Slot], beside: Sequence[Upload]) -> None:
    """Leave to a person whatever these files may answer, and set the answers for the feedback."""
    for slot in slots:
        if not slot.part:
            continue
        verdict = marked.verdicts[slot.part.name]
        if slot.is_written:
            verdict.shown = "".join(rendered(cell, beside) for cell in slot.own)
        if verdict.cause == NOT_ATTEMPTED and beside:
            verdict.points, verdict.reason = None, ""
    if not any(slot.is_written for slot in slots) and (beside or stray_text(slots)):
        marked.flags["unread"] = "It has text or files that only a person can read."


def shown_files(beside: Sequence[Upload], form: Path) -> str:
    """HTML for the form. What is no picture is copied beside it, under a name that is safe."""
    shutil.rmtree(form.parent / BESIDE, ignore_errors=True)
    markup = ""
    for number, upload in enumerate(beside):
        # An LMS's label, which names the student, is not shown.
        name, content = html.escape(upload.name.name.removeprefix(upload.label)), upload.content
        if shown := picture(content):
            markup += f"<p>{name}<br>{shown}</p>"
            continue
        is_pdf = content.startswith(b"%PDF")
        address = f"{BESIDE}/{number}.{'pdf' if is_pdf else 'bin'}"
        (form.parent / BESIDE).mkdir(parents=True, exist_ok=True)
        (form.parent / address).write_bytes(content)
        opening = 'target="_blank"' if is_pdf else f'download="{name}"'
        markup += f'<p><a href="{address}" {opening}>{name}</a></p>'
    return markup and f"<p><strong>Also handed in</strong></p>{markup}"
