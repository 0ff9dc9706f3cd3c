"""Put an edition into a folder without harming any file that is not its own."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coursekit.tools.named_files import is_exam

_RECORD_FORMAT = 1


@contextmanager
def staging(out: Path, edition: str, *, complete: bool) -> Iterator[Path]:
    """An empty folder to build in. If the build succeeds, its files are copied to `out`.

    A file is the edition's own while it is as the edition wrote it, which a record in `out`
    shows. After a `complete` build, own files that were not built again are removed.
    """
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file. Name a folder after --out.")
    if edition in ("handout", "site") and (exam := next(filter(is_exam, out.rglob("*")), None)):
        raise ValueError(f"{exam} is a test or its answers. Move it out of {out}, which you share.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)
        _deliver(Path(folder), out, edition, complete)


def own_files(out: Path, edition: str) -> dict[str, str]:
    """The fingerprint of each file in `out` that is still as the edition wrote it."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        record = json.loads(_record_path(out, edition).read_bytes())
        if record["format"] == _RECORD_FORMAT:
            return {
                name: fingerprint
                for name, fingerprint in record["files"].items()
                if (out / name).resolve().is_relative_to(out.resolve())
                and _fingerprint(out / name) == fingerprint
            }
    return {}


def _deliver(built: Path, out: Path, edition: str, complete: bool) -> None:
    paths = (path for path in built.rglob("*") if path.is_file())
    new = {path.relative_to(built).as_posix(): _fingerprint(path) for path in paths}
    own = own_files(out, edition)
    changed = [name for name in sorted(new) if _fingerprint(out / name) != new[name]]
    in_the_way = [name for name in changed if name not in own and _is_taken(out, name)]
    if in_the_way:
        names = ", ".join(in_the_way[:5]) + (", …" if len(in_the_way) > 5 else "")
        raise ValueError(
            f"Nothing was written, because {out} holds files that `coursekit {edition}` did not "
            f"write, or that have changed since: {names}. Move them away, or name another folder "
            "after --out."
        )
    out.mkdir(parents=True, exist_ok=True)
    try:
        # First, since a file system that ignores case may know a new file by an old name.
        for name in own.keys() - new.keys() if complete else ():
            (out / name).unlink(missing_ok=True)
            del own[name]
        for name in sorted(new):
            if name in changed or not (out / name).exists():
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                (out / name).write_bytes((built / name).read_bytes())
            own[name] = new[name]
    finally:  # or an interrupted run would disown what it had written
        text = json.dumps({"format": _RECORD_FORMAT, "files": own}, indent=1, sort_keys=True)
        _record_path(out, edition).write_text(text + "\n", encoding="utf-8", newline="\n")


def _is_taken(out: Path, name: str) -> bool:
    folders = (out / parent for parent in Path(name).parents)
    return (out / name).exists() or (out / name).is_symlink() or any(map(Path.is_file, folders))


def _record_path(out: Path, edition: str) -> Path:
    return out / f".coursekit-{edition}.json"


def _fingerprint(path: Path) -> str:
    """Empty if there is no such file."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16] if path.is_file() else ""
