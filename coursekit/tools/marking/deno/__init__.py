"""A seal for any system: Pyodide, the browser's Python, under Deno with no permissions."""

import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

from filelock import FileLock

from coursekit.language import PACKAGE, SHARED_LOCALE, catalogue
from coursekit.tools.publish.live import fetch
from coursekit.tools.publish.live.parts import kept, packed

_HERE = Path(__file__).parent
_SCRIPTS = [*_HERE.glob("*.mjs"), fetch.HERE / "js/snapshot.mjs", fetch.HERE / "js/parts.mjs"]
_TOOLS = re.compile(r"tools/(marking/)?(__init__|runner|wire)\.py")
# The folder of the tools may hold the sheets, with their solutions.
_LEFT_OUT = re.compile(
    r"^(tools|notebooks|study)/|__pycache__|/(tests|f2py|locale)/|\.(pyi|h|a|lib)$"
)
_OFFLINE = ("--no-prompt", "--no-config", "--no-remote", "--no-npm", "--no-code-cache")
# Most submissions end before optimised code could pay for its making.
_OPTIMISE_LATE = "--v8-flags=--wasm-tiering-budget=2000000000"


def command() -> tuple[str, ...]:
    """What starts Python, in the folder of its last word. The first call fills the cache."""
    try:
        from deno import find_deno_bin
    except ImportError:
        raise ValueError(
            "Submissions cannot be sealed: bubblewrap cannot run here, and Deno is not installed. "
            "Deno comes with the extra grading, but on Windows only for an x86-64 Python. With "
            "--unsafe, submissions run with your own rights."
        ) from None
    deno, cache = find_deno_bin(), fetch.cache_folder().resolve() / "sealed"
    files = {
        f"coursekit/{name}": path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if _TOOLS.fullmatch(name := path.relative_to(PACKAGE).as_posix())
        or (path.is_file() and not _LEFT_OUT.search(name))
    }
    inputs = b"".join([packed(files), *map(Path.read_bytes, sorted([*_SCRIPTS, Path(__file__)]))])
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / ".lock"):
            _fetch(deno, cache)
            folder = kept(cache, "python", inputs, lambda new: _prepare(deno, cache, files, new))
    except (fetch.NoRuntime, OSError) as problem:
        raise ValueError(
            f"The sealed Python for the submissions cannot be made. {problem}\n"
            "With --unsafe they would run without it, with your own rights."
        ) from None
    return (deno, "run", *_OFFLINE, _OPTIMISE_LATE, "--allow-read=.", str(folder / "main.mjs"))


def _fetch(deno: str, cache: Path) -> None:
    """Deno stands in for npm. Both it and pip refuse a file whose hash is not as pinned."""
    if (cache / "fetched").exists():
        return
    print("Fetching a sealed Python, about 12 MB. This happens once.", file=sys.stderr, flush=True)
    pins = json.loads((fetch.PINNED / "package-lock.json").read_bytes())
    pin = pins["packages"]["node_modules/pyodide"]
    name = f"pyodide@{pin['version']}"
    lock = {
        "version": "5",
        "specifiers": {f"npm:{name}": pin["version"]},
        "npm": {name: {"integrity": pin["integrity"]}},
        "workspace": {"packageJson": {"dependencies": [f"npm:{name}"]}},
    }
    package = {"dependencies": {"pyodide": pin["version"]}}
    for filename, content in (("deno.lock", lock), ("package.json", package)):
        (cache / filename).write_text(json.dumps(content), encoding="utf-8")
    options = ["--frozen", "--node-modules-linker=hoisted", "--node-modules-dir=manual"]
    advice = "Check the network, and the registry in NPM_CONFIG_REGISTRY or your .npmrc."
    _run([deno, "install", *options], cache, advice)
    fetch.fetch_wheels(cache)
    (cache / "fetched").touch()


def _prepare(deno: str, cache: Path, course: dict[str, bytes], folder: Path) -> None:
    """Gather all that Deno may read, and make a snapshot of a Python that is ready to run."""
    print("Preparing the sealed Python. This happens once.", file=sys.stderr, flush=True)
    shutil.copytree(cache / "node_modules" / "pyodide", folder, dirs_exist_ok=True)
    for script in _SCRIPTS:
        shutil.copyfile(script, folder / script.name)
    # There is no Babel there to read the catalogues.
    words = {path.name: catalogue(path) for path in SHARED_LOCALE.glob("*.po")}
    files = course | {"words.json": json.dumps(words).encode()}
    for path in sorted(cache.glob("wheels/*.whl")):
        with zipfile.ZipFile(path) as wheel:
            names = (n for n in wheel.namelist() if not (n[-1] == "/" or _LEFT_OUT.search(n)))
            files |= {name: wheel.read(name) for name in names}
    (folder / "files").write_bytes(packed(files))
    rights = ["--allow-read=.", "--allow-write=."]
    _run([deno, "run", *_OFFLINE, *rights, "prepare.mjs"], folder, f"Delete {cache}.")


def _run(words: list[str], folder: Path, advice: str) -> None:
    # A university's proxy has its certificate in the system's store.
    settings = {"DENO_TLS_CA_STORE": "system,mozilla", "DENO_DIR": str(folder / "deno")}
    settings |= {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    fetch.run(words, folder, "Deno", advice, **settings)
