"""What the template moodle.xml needs to put a question in the forms that Moodle reads."""

import base64
import html
import re

import numpy as np
from markupsafe import Markup

from coursekit.exercises.compare import same
from coursekit.exercises.drawn import Asked
from coursekit.exercises.feedback import as_html
from coursekit.language import say, sentences

_SVG = re.compile(r'<svg [^>]*?aria-label="([^"]*)".*</svg>', re.DOTALL)
_TABLE = 'class="table table-bordered table-sm" style="width:auto;text-align:center"'


def cdata(text: str) -> Markup:
    """Not entities, since Moodle's parser drops a space that stands between two of them."""
    return Markup("<![CDATA[" + text.replace("]]>", "]]]]><![CDATA[>") + "]]>")


def category(*names: str) -> str:
    return "/".join(name.replace("/", "//") for name in ("top", *names))


def inert(markup: str) -> str:
    """Moodle reads braces and tildes as cloze, a backslash as TeX, and (y) as an emoticon."""
    markup = markup.replace('class="ck-numbers"', _TABLE)
    return re.sub(r"[{}~\\]|\((?=[a-z]\))", lambda found: f"&#{ord(found[0])};", markup)


def picture(asked: Asked) -> str:
    """As a file, since Moodle's cleaning and its editors remove an inline SVG."""
    found = _SVG.search(asked.html())
    return base64.b64encode(found[0].encode()).decode() if found else ""


def text(asked: Asked) -> str:
    image = r'<p><img src="@@PLUGINFILE@@/picture.svg" alt="\1" class="img-fluid"></p>'
    parts = [inert(_SVG.sub(image, asked.html()))]
    labels = [inert(as_html(label)) for label in asked.labels()]
    if labels and asked.kind.decimals:  # Moodle would take 3/8 for 3
        parts.append(f"<p>{as_html(say('Type decimals, and not fractions.'))}</p>")
    for box, label in enumerate(labels):
        parts.append(f"<p>{label} = {_cloze(asked, box) if len(labels) > 1 else '?'}</p>")
    return "".join(parts)


def number(value: float) -> str:
    return np.format_float_positional(round(value, 8) + 0.0, trim="-")


def wrong_numbers(asked: Asked, box: int) -> dict[str, str]:
    """Moodle judges each box alone. So a mistake is named in the first box that it spoils, and
    only if no other cause gives that number there.
    """

    def near(one: float, other: float) -> bool:
        return abs(one - other) <= 2 * asked.kind.tolerance

    found = {}
    reaching = [mistake for mistake in asked.mistakes if mistake.answer[box] is not ...]
    for mistake in reaching:
        value = mistake.answer[box]
        causes = {other.message for other in reaching if near(other.answer[box], value)}
        right_so_far = all(map(near, mistake.answer[:box], asked.answer))
        # 0, ±1 or another box's number is too common to show a mistake that spoils later boxes.
        common = any(near(value, other) for other in (-1, 0, 1, *asked.answer))
        later = asked.answer[box + 1 :].tolist(), mistake.answer[box + 1 :]
        telling = not common or same(*later, asked.kind.tolerance)
        if right_so_far and telling and not near(value, asked.answer[box]) and len(causes) == 1:
            said = sentences(say("A likely cause:"), mistake.message) if mistake.message else ""
            found[number(value)] = inert(as_html(said))
    return found


def _cloze(asked: Asked, box: int) -> str:
    """Moodle decodes the entities of a box's feedback once, and then shows it as HTML."""
    within = number(asked.kind.tolerance)
    wrong = (f"~{x}:{within}#{html.escape(said)}" for x, said in wrong_numbers(asked, box).items())
    return f"{{1:NUMERICAL:={number(asked.answer[box])}:{within}{''.join(wrong)}}}"
