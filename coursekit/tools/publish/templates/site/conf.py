"""Sphinx's settings for the site. Nothing here may send a page to the network."""

import json
from pathlib import Path

_HERE = Path(__file__).parent
_SETTINGS = json.loads((_HERE / "settings.json").read_bytes())

project = html_title = _SETTINGS["title"]
language = {"zh": "zh_CN"}.get(_SETTINGS["language"], _SETTINGS["language"])
html_search_language = {"zh_CN": "en"}.get(language, language)  # for its stemmer
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.mathjax"]
extensions += ["sphinx.ext.githubpages"]  # or Pages, served from a branch, leaves out _static

nb_execution_mode = "off"
nb_code_prompt_show, nb_code_prompt_hide = _SETTINGS["folded_code"]
myst_enable_extensions = ["dollarmath", "amsmath", "strikethrough"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
suppress_warnings = ["myst.header", "misc.highlighting_failure"]
mathjax_path = "mathjax.js"
myst_update_mathjax = False  # its settings are in static/formulas.js

default_role = "code"  # the docstrings write code in single backticks
autodoc_typehints = "none"
autodoc_member_order = "bysource"
# scikit-learn adds these to every estimator.
autodoc_default_options = {
    "exclude-members": "get_metadata_routing, set_fit_request, set_score_request"
}
napoleon_use_ivar = True

html_theme = "furo"
# Sphinx's shortcuts, "/" among them, take keys that are typed in an editor.
html_theme_options = {"enable_search_shortcuts": False, "navigation_with_keys": False}
html_static_path = ["static"]
html_css_files = ["site.css"]
html_js_files = ["narrow.js", "formulas.js", "download.js", "place.js"]
html_copy_source = html_show_copyright = html_show_sphinx = False
templates_path = ["templates"]

if language != "en":
    smartquotes = False  # or the manual, and the names that code needs, would get guillemets

if len(_SETTINGS["switch"]["languages"]) > 1:
    html_context = {"switch": _SETTINGS["switch"]}
    _LIST = [f"sidebar/{name}.html" for name in ("scroll-start", "navigation", "scroll-end")]
    html_sidebars = {"**": ["sidebar/brand.html", "languages.html", "sidebar/search.html", *_LIST]}
