"""Write the one folder that gives Python to every page of a site, or to every deck."""

import base64
import json
import tempfile
from pathlib import Path

from filelock import FileLock

from coursekit.labs.frame import view_script, view_style
from coursekit.language import PACKAGE
from coursekit.tools.publish.live import parts
from coursekit.tools.publish.live.fetch import HERE, NoRuntime, cache_folder, fetch, fingerprint

FOLDER = "runtime"
# Bytes in one file. The progress bar moves as each arrives.
_PIECE = 750_000
_PRACTICE_STYLE = PACKAGE / "exercises" / "revision" / "static" / "view.css"


def try_runtime(root: Path, entry: str) -> tuple[str, list[str]]:
    """Fill `root/runtime`, with js/`entry`.js as its `live.js`.

    Returns a version for the script's address, so that no browser keeps an outdated one, and
    warnings. The version is empty if there is no runtime to be had.
    """
    try:
        return _write_runtime(root, entry), []
    except NoRuntime as reason:
        return "", [f"The labs are only pictures, and no exercise can be checked. {reason}"]


def _write_runtime(root: Path, entry: str) -> str:
    cache = cache_folder()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / ".lock"):
            fetch(cache)
            contents = parts.make_parts(cache)
    except OSError as error:
        raise NoRuntime(f"The cache folder {cache} cannot be used: {error}") from None

    files, addresses = {}, {}
    for name, content in contents.items():
        version, starts = fingerprint(content), range(0, len(content), _PIECE)
        for number, start in enumerate(starts):
            # A page on file:// may not fetch its neighbours, but it may run them as scripts.
            text = base64.b64encode(content[start : start + _PIECE]).decode()
            files[f"{name}-{number}.js"] = f'coursekitPiece("{version}","{text}");\n'
        addresses[name] = {"version": version, "pieces": len(starts)}
    files["live.js"] = _bundle(cache, entry, addresses)
    styles = [(HERE / "css" / f"{name}.css").read_text("utf-8") for name in ("common", entry)]
    files["live.css"] = "\n".join([view_style(), _PRACTICE_STYLE.read_text("utf-8"), *styles])
    if entry == "site":
        files["storage.html"] = (HERE / "js" / "storage.html").read_text(encoding="utf-8")
    files["LICENSES.txt"] = parts.licences(cache)
    (root / FOLDER).mkdir()
    for name, text in files.items():
        (root / FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
    return fingerprint((files["live.js"] + files["live.css"]).encode())


def _bundle(cache: Path, entry: str, addresses: object) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        view, target, settings = (Path(scratch, name) for name in ("view.js", "out.js", "in.json"))
        view.write_text(view_script() + "\nexport { mountLab };\n", encoding="utf-8")
        values = {
            "scripts": str(HERE / "js"),
            "entry": f"{entry}.js",
            "target": str(target),
            "labView": str(view),
            "parts": addresses,
        }
        settings.write_text(json.dumps(values), encoding="utf-8")
        parts.node(cache, "bundle.mjs", settings)
        return target.read_text(encoding="utf-8")
