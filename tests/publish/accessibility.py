"""Run axe-core, with every rule that it has on by default, on a page in Chromium."""

import os
import shutil
from functools import cache
from pathlib import Path

import pytest
from filelock import FileLock
from platformdirs import user_cache_path

from coursekit.tools.publish.live.fetch import NoRuntime, fingerprint, program, run

PINNED = Path(__file__).with_name("axe")
_AUDIT = """async (options) => {
    const {violations} = await axe.run({resultTypes: ["violations"], preload: false, ...options});
    return violations.flatMap(({id, nodes}) => nodes.map(({target, any, all, none}) =>
        `${id} at ${target}: ${[...any, ...all, ...none][0]?.message}`));
}"""


@cache
def _axe():
    """The path of its script, fetched once. npm refuses a file whose hash is not as pinned."""
    pin = fingerprint((PINNED / "package-lock.json").read_bytes())
    folder = user_cache_path("coursekit", appauthor=False, ensure_exists=True) / f"axe-{pin}"
    script = folder / "node_modules" / "axe-core" / "axe.min.js"
    with FileLock(folder.with_suffix(".lock")):
        if not script.exists():
            shutil.copytree(PINNED, folder, dirs_exist_ok=True)
            try:
                run([program("npm"), "ci", "--ignore-scripts", "--no-audit"], folder, "npm", "")
            except NoRuntime as error:
                stop = pytest.fail if os.environ.get("COURSEKIT_REQUIRE_CHROMIUM") else pytest.skip
                stop(str(error))
    return script


def accessibility_faults(page, schemes=("light", "dark")):
    """One line for each fault of the page as it stands, in each colour scheme."""
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=_axe())
        # A colour that is still changing would be measured halfway.
        page.add_style_tag(content="* { transition: none !important }")
    faults, options = [], {}
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        faults += [f"{scheme}: {fault}" for fault in page.evaluate(_AUDIT, options)]
        options = {"runOnly": ["color-contrast", "link-in-text-block"]}  # nothing else changes
    page.emulate_media(color_scheme="null")
    return faults
