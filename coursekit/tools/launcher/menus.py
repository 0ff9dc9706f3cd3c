"""Put JupyterLab's own menus, and the live slides' buttons, into the course's language."""

import json
from pathlib import Path

from babel.core import get_global

from coursekit.tools.publish.live.words import slide_words


def write_language_settings(folder: Path, language: str) -> None:
    """As a default, so that a language chosen under Settings → Language still wins."""
    likely = get_global("likely_subtags").get(language, language).split("_")
    menus = {"@jupyterlab/translation-extension:plugin": {"locale": f"{likely[0]}_{likely[-1]}"}}
    # As pairs, since JupyterLab would keep only the keys of a dictionary.
    page = {"courseLanguage": language, "courseWords": list(slide_words(language).items())}
    files = {"default_setting_overrides": menus, "page_config": page}
    (folder / "labconfig").mkdir()
    for name, settings in files.items():
        (folder / "labconfig" / f"{name}.json").write_text(json.dumps(settings), encoding="utf-8")
