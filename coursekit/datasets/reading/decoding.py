"""From bytes to text, and from text to lines."""

import re
import unicodedata
from collections.abc import Iterator

import charset_normalizer

# A table has too few words to choose among more: a longer list gets these wrong more often.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_ENCODINGS += ["cp1252", "gb18030", "big5"]
_NAMES = {"cp1252": "Windows-1252", "gb18030": "GBK", "big5": "Big5"}
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HOW = "encoding=NAME (--encoding NAME on the command line), such as cp1252, gbk or big5"
_NOT_TEXT = (
    "This is a binary or damaged file, or text in an unknown encoding. Unpack it if it is an "
    f"archive, save the table as CSV, or give {_HOW}."
)


def decode(raw: bytes, encoding: str | None, notes: list[str]) -> str:
    """Return the text, with every line ending in a plain line feed."""
    guessed = not encoding
    if not encoding:
        matches = charset_normalizer.from_bytes(raw, cp_isolation=_ENCODINGS)
        # The library's own order can put Windows-1252 first for UTF-8 with a single "−" in it.
        match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if match is None:
            raise ValueError(_NOT_TEXT)
        encoding = match.encoding
    name = _NAMES.get(encoding, encoding.upper().replace("_", "-"))
    try:
        text = raw.decode(encoding).replace("\ufeff", "").rstrip("\x00\x1a")
    except LookupError:
        raise ValueError(f"There is no encoding called {encoding!r}. Give {_HOW}.") from None
    except UnicodeDecodeError as error:
        line = raw[: error.start].decode(encoding, "replace").count("\n") + 1
        raise ValueError(
            f"The text on line {line} is not valid {name}. Mend it, or give another {_HOW}."
        ) from None
    if "\x00" in text or len(_CONTROL.findall(text[:5000])) > max(1, len(text[:5000]) // 50):
        raise ValueError(_NOT_TEXT)
    doubt = guessed and encoding in _NAMES
    advice = " That is a guess: if letters look wrong, give `encoding`." if doubt else ""
    notes.append(f"The text was read as {name}.{advice}")
    text = unicodedata.normalize("NFC", text)  # macOS can store an accent apart from its letter
    return re.sub("\r\r\n|\r\n?", "\n", text) if "\r" in text else text


def lines_of(text: str) -> Iterator[str]:
    """The lines, with their endings, without a second copy of the whole text."""
    return map(re.Match.group, re.finditer(r"[^\n]*\n|[^\n]+", text))
