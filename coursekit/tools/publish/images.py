"""The images of a Markdown cell, however they were put there, made part of the cell."""

import base64
import hashlib
import html
import mimetypes
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

# Each has the text before the address, then the address.
_IMAGES = (
    re.compile(r"""(!\[(?:[^\[\]]|\[[^\[\]]*\])*\]\(\s*)(<[^>\n]+>|(?:[^()"\n]|\([^()\n]*\))+?)"""
               r"""(?=\s*(?:"[^"\n]*"\s*)?\))"""),
    re.compile(r"""(<img\b[^>]*?\ssrc\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""", flags=re.IGNORECASE),
    re.compile(r"^( {0,3}\[[^\]\n]+\]:\s*)(<[^>\n]+>|\S+\.(?:png|jpe?g|gif|svg|webp)\b)",
               flags=re.MULTILINE | re.IGNORECASE),
)  # fmt: skip


def outside_code(text: str, change: Callable[[str], str]) -> str:
    """Apply `change` to the prose of some Markdown. In code, `a[i](x)` is no link."""
    parts = re.split(r"(```.*?```|(?<!\[)`[^`\n]*`(?!\]))", text, flags=re.DOTALL)
    parts[::2] = map(change, parts[::2])
    return "".join(parts)


def attach_images(cell: NotebookNode, folder: Path) -> list[str]:
    """Turn each image into an attachment with a plain name. Returns those that were not found."""
    attachments: dict[str, dict[str, str]] = {}
    missing = []

    def attach(found: re.Match[str]) -> str:
        address = html.unescape(found[2].strip("<>\"'"))
        if re.match(r"(?!attachment:)\w\w+:|//", address):
            return found[0]
        image = _read(address, cell, folder) or _read(unquote(address), cell, folder)
        if image is None:
            missing.append(address)
            return found[0]
        mime, encoded = image
        digest = hashlib.sha256(encoded.encode()).hexdigest()[:16]
        name = digest + (mimetypes.guess_extension(mime, strict=False) or "")
        attachments[name] = {mime: encoded}
        quote = '"' if found[1].startswith("<") else ""
        return f"{found[1]}{quote}attachment:{name}{quote}"

    def attach_all(prose: str) -> str:
        for pattern in _IMAGES:
            prose = pattern.sub(attach, prose)
        return prose

    cell.source = outside_code(cell.source, attach_all)
    cell.pop("attachments", None)
    if attachments:
        cell.attachments = attachments
    return missing


def detach_images(cell: NotebookNode, address: Callable[[str, str, str], str]) -> None:
    """Point each attached image to `address(name, MIME type, base64 text)`."""
    for name, bundle in cell.pop("attachments", {}).items():
        for mime, encoded in bundle.items():
            cell.source = cell.source.replace(f"attachment:{name}", address(name, mime, encoded))


def _read(address: str, cell: NotebookNode, folder: Path) -> tuple[str, str] | None:
    if address.startswith("attachment:"):
        bundle = cell.get("attachments", {}).get(address.removeprefix("attachment:"), {})
        return next((item for item in bundle.items() if item[0].startswith("image/")), None)
    # Before Python 3.13, the strict table has WebP only if the system's own does.
    path, mime = folder / address, mimetypes.guess_type(address, strict=False)[0] or ""
    if mime.startswith("image/") and path.is_file():
        return mime, base64.b64encode(path.read_bytes()).decode()
    return None
