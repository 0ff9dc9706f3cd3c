"""Bring a PO file up to date with the English, and list what in it is stale or faulty."""

import io
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from babel.messages import Catalog
from babel.messages.pofile import denormalize, normalize, read_po, write_po

from coursekit.language import catalogue, loaded
from coursekit.support.files import write_whole
from coursekit.tools.translation.checks import faults, usual_length
from coursekit.tools.translation.sources import Part, Source

_CONTACTS = ("version", "msgid_bugs_address", "last_translator", "language_team")
_WIDTH = 100


class Finding(NamedTuple):
    """A passage that is shown in English (`fault` is empty), or that is translated wrongly."""

    source: Source
    fault: str = ""


def findings(part: Part, language: str) -> Iterator[Finding]:
    translations = catalogue(part.catalogue_path(language))
    usual = usual_length(translations)
    for text, source in {source.text: source for source in part.sources()}.items():
        if text not in translations:
            yield Finding(source)
        elif translations[text] != text or not source.kind.startswith("string in"):
            # A string in code may rightly stay: it may be a name, or a mail for the filter.
            found = faults(text, translations[text], source.kind == "Markdown", usual)
            yield from (Finding(source, fault) for fault in found)


def read(part: Part, language: str) -> Catalog:
    path = part.catalogue_path(language)
    if not path.exists():
        blank: dict[str, Any] = dict.fromkeys(_CONTACTS, "-")
        return Catalog(language, None, f"# {part.name}", "coursekit", fuzzy=False, **blank)
    translations = read_po(io.BytesIO(path.read_bytes()))
    for message in translations:  # Babel takes the previous English, `#| msgid`, for a comment
        comments = message.user_comments
        if lines := [line[1:].strip() for line in comments if line.startswith("|")]:
            message.previous_id = [denormalize("\n".join(lines).removeprefix("msgid "))]
            message.user_comments = [line for line in comments if not line.startswith("|")]
    return translations


def _msgid(text: str) -> str:
    return f"\nmsgid {normalize(text, width=_WIDTH)}"


def write(part: Part, language: str, translations: Catalog) -> None:
    content, path = io.BytesIO(), part.catalogue_path(language)
    for message in translations:
        message.flags -= {"python-format"}  # Babel takes "5 % of" for a placeholder
    write_po(content, translations, width=_WIDTH, ignore_obsolete=True)
    text = content.getvalue().decode()
    for message in translations:  # Babel would wrap it as a comment, which no PO editor can read
        if message.fuzzy and message.previous_id:
            previous = _msgid(message.previous_id[0]).replace("\n", "\n#| ")
            entry = f"{_msgid(str(message.id))}\nmsgstr"
            text = text.replace(entry, previous + entry)
    write_whole(path, text)
    loaded.pop(path, None)


def update(part: Part, language: str) -> None:
    """Add new passages. One that changed keeps its old translation, marked fuzzy and not shown."""
    translations = read(part, language)
    template = Catalog(creation_date=translations.creation_date)
    for source in part.sources():
        notes = [source.kind] if source.kind else []
        template.add(source.text, locations=[(source.file, 0)], auto_comments=notes)
    old = {str(message.id): message for message in translations if message.id and message.string}
    by_words = {tuple(text.split()): message for text, message in old.items()}
    translations.update(template, no_fuzzy_matching=True)  # which, letter by letter, takes minutes
    for message in translations:
        if message.id in old:
            message.previous_id = old[str(message.id)].previous_id
        elif message.id:
            for words in get_close_matches(tuple(str(message.id).split()), by_words, 1, 0.5):
                nearest = by_words[tuple(words)]
                message.string, message.user_comments = nearest.string, nearest.user_comments
                message.previous_id = nearest.previous_id or [str(nearest.id)]
                message.flags.add("fuzzy")
    write(part, language, translations)
