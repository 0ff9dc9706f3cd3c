"""Pack an edition into a zip, and unpack a zip that somebody else made."""

import io
import re
import shutil
import stat
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from coursekit.support.files import write_whole

_MOST_MEMBERS = 20_000
Members = list[tuple[PurePosixPath, ZipInfo]]


def pack(files: dict[str, bytes], zip_path: Path) -> None:
    """Replaces only a zip that this function wrote, and that nobody has changed since."""
    if zip_path.exists() and not _is_as_packed(zip_path):
        raise ValueError(
            f"Nothing was written, because `coursekit handout` did not write {zip_path}, or it has "
            "changed since. Move it away, or give another name after --out."
        )
    # On macOS and Windows, a lesson may name `data.csv` as `Data.csv`, and so bring it twice.
    names: dict[str, str] = {}
    for name, content in files.items():
        first = names.setdefault(unicodedata.normalize("NFC", name).casefold(), name)
        if files[first] != content:
            raise ValueError(f"On macOS and Windows, {first} and {name} are one file. Rename one.")
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name in sorted(names.values()):
            archive.writestr(name, files[name])
        archive.comment = _seal(archive)
    write_whole(zip_path, packed.getvalue())


def _seal(archive: ZipFile) -> bytes:
    listing = ascii([(member.filename, member.CRC) for member in archive.infolist()])
    return b"coursekit handout %08x" % zlib.crc32(listing.encode())


def _is_as_packed(zip_path: Path) -> bool:
    with suppress(BadZipFile), _open(zip_path) as archive:
        return archive.comment == _seal(archive)
    return False


def unpack(zip_path: Path, folder: Path, limit_bytes: int) -> None:
    """Unpack into `folder`. A zip that is unsafe or too large is refused before any is written."""
    with opened_zip(zip_path, limit_bytes) as (archive, members):
        taken: set[str] = set()
        for name, member in members:
            if any(re.match(r"\.\.[. ]*$|[A-Za-z]:", part) for part in name.parts):  # on Windows
                raise _refusal(zip_path, f"{name} would land outside its folder")
            if stat.S_ISLNK(member.external_attr >> 16):
                raise _refusal(zip_path, f"{name} is a link, not a file")
            if str(name).casefold() in taken:  # some file systems ignore case
                raise _refusal(zip_path, f"it holds two files called {name}")
            taken.add(str(name).casefold())
        for name, member in members:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, (folder / name).open("xb") as file:
                shutil.copyfileobj(packed, file)


@contextmanager
def opened_zip(zip_path: Path, limit_bytes: int) -> Iterator[tuple[ZipFile, Members]]:
    """zipfile reads no more than a member's stated size, so the limit holds."""
    try:
        with _open(zip_path) as archive:
            yield archive, _members(archive, zip_path, limit_bytes)
    except (BadZipFile, EOFError, zlib.error, NotImplementedError) as error:
        raise ValueError(
            f"{zip_path} cannot be read as a zip ({error}). Download it again, or unpack it "
            "yourself and name the folder."
        ) from None


def _open(zip_path: Path) -> ZipFile:
    try:
        return ZipFile(zip_path, metadata_encoding="utf-8")  # macOS does not mark its UTF-8 names
    except UnicodeDecodeError:
        return ZipFile(zip_path)


def _refusal(zip_path: Path, reason: str) -> ValueError:
    return ValueError(f"{zip_path} was not unpacked, because {reason}.")


def _members(archive: ZipFile, zip_path: Path, limit_bytes: int) -> Members:
    if len(archive.infolist()) > _MOST_MEMBERS:
        raise _refusal(zip_path, f"it holds more than {_MOST_MEMBERS} files")
    if sum(member.file_size for member in archive.infolist()) > limit_bytes:
        raise _refusal(zip_path, f"it would take more than {limit_bytes / 1e6:g} MB")
    members = []
    for member in archive.infolist():
        written = unicodedata.normalize("NFC", member.filename).replace("\\", "/")
        name = PurePosixPath(written)
        if name.is_absolute() or ".." in name.parts:
            raise _refusal(zip_path, f"{written} would land outside its folder")
        if written.endswith("/") or "__MACOSX" in name.parts or name.name == ".DS_Store":
            continue
        if member.flag_bits & 1:
            raise _refusal(zip_path, "it needs a password. Unpack it yourself, and name the folder")
        members.append((name, member))
    return members
