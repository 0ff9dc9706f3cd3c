"""A notebook as it may be shown to students, in the language asked for."""

import re
from pathlib import Path

from nbformat import NotebookNode

from coursekit.language import ENGLISH, language
from coursekit.tools.notebook_files import read_notebook
from coursekit.tools.publish.answers import remove_answers
from coursekit.tools.publish.cells import (
    is_private,
    is_sheet,
    language_of,
    remove_traces_of_updates,
)
from coursekit.tools.publish.choose import working_folder
from coursekit.tools.publish.execute import execute
from coursekit.tools.publish.images import attach_images
from coursekit.tools.translation.glossary import translate_glossary
from coursekit.tools.translation.notebook import translate_notebook, translator

_WORDS = re.compile("[a-z]{2} [a-z]+ [a-z]{2}")


def read_for_publishing(path: Path) -> tuple[NotebookNode, list[str]]:
    """The notebook with blank exercises and its images inside, and warnings. Notes stay."""
    notebook, warnings = read_to_share(path, blank=True)
    has_outputs = any(cell.get("outputs") for cell in notebook.cells)
    if language() != ENGLISH and not has_outputs and not is_sheet(notebook):
        print(f"Running {path.name} in {language()}.", flush=True)
        execute(notebook, path.name, working_folder(path))
    return notebook, warnings


def read_to_share(path: Path, *, blank: bool) -> tuple[NotebookNode, list[str]]:
    """The same before it is run, and with its typed answers unless `blank`."""
    notebook = read_notebook(path)
    if is_private(notebook):
        raise ValueError(
            f"{path} is the source of a homework sheet, with its solutions. Publish the handout "
            "that `coursekit assign` makes from it."
        )
    warnings = remove_answers(notebook, path.name) if blank else []
    warnings += translate(notebook, path)
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "markdown":
            warnings += [
                f"{path.name}, cell {number}: the image {image} is missing. Paste it into the "
                "cell, or put it in the notebook's folder."
                for image in attach_images(cell, path.parent)
            ]
    return notebook, warnings + remove_traces_of_updates(notebook, path.name)


def read_appendix(path: Path) -> str:
    text = path.read_text("utf-8-sig", "replace")
    if language() == ENGLISH:
        return text
    return translate_glossary(text, translator(path.name, language()), language())


def translate(notebook: NotebookNode, path: Path) -> list[str]:
    """Put the notebook in the current language. Warns of prose that stays in English."""
    own = language_of(notebook)
    if own == language():
        return []
    if own != ENGLISH:
        raise ValueError(
            f"{path} is in the language {own}, and only an English notebook can be translated. "
            f"Publish it on its own, with --lang {own}."
        )
    english = [cell.source for cell in notebook.cells]
    translate_notebook(notebook, path.name, language())
    left = [
        str(number)
        for number, (cell, before) in enumerate(zip(notebook.cells, english, strict=True), start=1)
        if cell.cell_type == "markdown" and cell.source == before and _WORDS.search(before)
    ]
    if not left:
        return []
    cells = ", ".join(left[:8]) + (", …" if len(left) > 8 else "")
    return [
        f"{path.name}: cell(s) {cells} have no translation into {language()}, and stay as they are."
    ]
