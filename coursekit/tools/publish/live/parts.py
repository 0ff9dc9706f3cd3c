"""Make the parts that a page's Python starts from. Each is made once, and kept in the cache."""

import gzip
import io
import json
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from coursekit.language import PACKAGE
from coursekit.tools.publish.live.contents import is_in_a_page
from coursekit.tools.publish.live.fetch import HERE, fingerprint, program, run

Files = Mapping[str, bytes]

_UNUSED_IN_WHEELS = re.compile(r"/tests/|_tests\.|/f2py/|/_pyinstaller/|/_examples/")
_PAGE = 4096
_VERSIONS_KEPT = 6


def make_parts(cache: Path) -> dict[str, bytes]:
    """Each part by name, in the order in which a page needs them."""
    recipe = Path(__file__).read_bytes() + (HERE / "node/compile.mjs").read_bytes()
    python = kept(cache, "python", recipe, lambda folder: _prepare_python(cache, folder))
    files = _course_files()
    recipe += b"".join((HERE / name / "snapshot.mjs").read_bytes() for name in ("js", "node"))
    course = kept(
        cache,
        "course",
        recipe + packed(files),
        lambda folder: _add_course(cache, python, files, folder),
    )
    paths = [python / "scripts", python / "wasm", course / "memory", course / "packages"]
    stdlib = cache / "node_modules" / "pyodide" / "python_stdlib.zip"
    return {path.name: path.read_bytes() for path in paths} | {"stdlib": stdlib.read_bytes()}


def licences(cache: Path) -> str:
    """The licences of the libraries that a published folder holds."""
    texts = {
        "Pyodide and Python": "Pyodide is under the Mozilla Public License 2.0, with its source at "
        "https://github.com/pyodide/pyodide. It contains Python, under the Python Software "
        "Foundation License: https://docs.python.org/3/license.html."
    }
    for wheel in sorted(cache.glob("wheels/*.whl")):
        for name, content in _unzipped(wheel.read_bytes()).items():
            if ".dist-info/" in name and "LICENSE" in name:
                texts[name] = content.decode()
    modules = cache / "node_modules"
    for path in sorted([*modules.glob("*/LICEN[CS]E"), *modules.glob("@*/*/LICENSE")]):
        texts[path.relative_to(modules).as_posix()] = path.read_text(encoding="utf-8")
    return "\n\n".join(f"==== {name}\n\n{text}" for name, text in texts.items())


def node(cache: Path, script: str, *arguments: Path) -> None:
    command = [program("node"), str(HERE / "node" / script), *map(str, arguments)]
    run(command, cache, "Node.js", f"It must be version 18 or newer. If it is, delete {cache}.")


def kept(cache: Path, kind: str, inputs: bytes, make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills, made anew only for new inputs. The oldest are removed."""
    folder = cache / f"{kind}-{fingerprint(inputs)}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            (made := Path(scratch, kind)).mkdir()
            make(made)
            made.rename(folder)
    os.utime(folder)
    for old in sorted(cache.glob(f"{kind}-*"), key=os.path.getmtime)[:-_VERSIONS_KEPT]:
        shutil.rmtree(old, ignore_errors=True)
    return folder


def _prepare_python(cache: Path, folder: Path) -> None:
    print("Preparing Python for the browser. This happens once.", flush=True)
    pyodide = cache / "node_modules" / "pyodide"
    names = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json")
    scripts = {name: (pyodide / name).read_bytes() for name in names}
    (folder / "scripts").write_bytes(_squeezed(packed(scripts)))
    (folder / "wasm").write_bytes(_squeezed((pyodide / "pyodide.asm.wasm").read_bytes()))
    stdlib = _compiled(cache, _unzipped((pyodide / "python_stdlib.zip").read_bytes()))
    (folder / "stdlib.zip").write_bytes(_zipped(stdlib))
    wheels = {
        name: content
        for wheel in sorted(cache.glob("wheels/*.whl"))
        for name, content in _unzipped(wheel.read_bytes()).items()
        if name.endswith((".py", ".so")) and not _UNUSED_IN_WHEELS.search(name)
    }
    (folder / "wheels.zip").write_bytes(_zipped(_compiled(cache, wheels, folder / "stdlib.zip")))


def _add_course(cache: Path, python: Path, course: Files, folder: Path) -> None:
    """Make a snapshot of a Python that has imported NumPy and the engines, and pack the rest."""
    # The course's source goes along with its bytecode, since solutions are shown.
    files = _unzipped((python / "wheels.zip").read_bytes()) | dict(course)
    sources = {name: content for name, content in course.items() if name.endswith(".py")}
    for name, code in _compiled(cache, sources, python / "stdlib.zip").items():
        module = PurePosixPath(name)
        files[f"{module.parent}/__pycache__/{module.stem}.cpython-314.pyc"] = code
    with tempfile.TemporaryDirectory() as scratch:
        packages, snapshot, notes = (Path(scratch, name) for name in ("files", "memory", "notes"))
        packages.write_bytes(packed(files))
        node(cache, "snapshot.mjs", python / "stdlib.zip", packages, snapshot, notes)
        memory, found = snapshot.read_bytes(), json.loads(notes.read_bytes())

    # Most of it is zeros, which would take long to unpack. An empty last page gives the size.
    pages = {str(start): memory[start : start + _PAGE] for start in range(0, len(memory), _PAGE)}
    used = {start: page for start, page in pages.items() if any(page)}
    (folder / "memory").write_bytes(_squeezed(packed(used | {str(len(memory)): b""})))
    for path in found["imported"]:
        if path and path.endswith(".pyc"):
            files.pop(path.partition("site-packages/")[2], None)
    files["layout.json"] = json.dumps(found["layout"]).encode()
    (folder / "packages").write_bytes(_squeezed(packed(files)))


def _course_files() -> dict[str, bytes]:
    files = {}
    for path in sorted(PACKAGE.rglob("*")):
        name = path.relative_to(PACKAGE).as_posix()
        is_wanted = is_in_a_page(name) and not re.search(r"(^|/)(\.|__pycache__|locale/)", name)
        if is_wanted and path.is_file():
            files[f"coursekit/{name}"] = path.read_bytes()
    return files


def _compiled(cache: Path, files: Files, *stdlib: Path) -> dict[str, bytes]:
    """The files, with NAME.pyc in place of each NAME.py."""
    with tempfile.TemporaryDirectory() as scratch:
        source, target = Path(scratch, "in.zip"), Path(scratch, "out.zip")
        source.write_bytes(_zipped(files))
        node(cache, "compile.mjs", source, target, *stdlib)
        return _unzipped(target.read_bytes())


def packed(files: Files) -> bytes:
    """A line of JSON with each file's name and size, then the files: see js/parts.mjs."""
    index = json.dumps([[name, len(content)] for name, content in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def _squeezed(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6, mtime=0)


def _zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def _unzipped(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
