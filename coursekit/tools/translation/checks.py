"""A translation keeps formulas, numbers, code, links and placeholders, and says all the rest."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import median

from coursekit.language import columns, placeholders

_CODE = re.compile(r"```.*?```|`[^`]+`", re.DOTALL)
_FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.DOTALL)
_WORDS_IN_FORMULA = re.compile(r"\\text(?:bf|it|rm)?\{[^{}]*\}")
_LINK = re.compile(r"(?<=\]\()[^)]+(?=\))|https?://[!-(*-~]*[\w/]", re.ASCII)
_FIELD = re.compile(r"\{[^{}]*\}")
_NUMBER = re.compile(r"−?[0-9]+(?:\.[0-9]+)*")
_THOUSANDS = re.compile(r"(?<=[0-9])[,\xa0\u202f](?=[0-9]{3}(?![0-9]))")
_HUNDRED_MILLIONS = re.compile(r"([0-9]+(?:\.[0-9]+)?) ?亿")  # 166 million is 1.66 亿
_NAME = re.compile(r"[A-Za-z]\w*_\w+|\b[a-z]{2,}\.[a-z]{2,}\w*", re.ASCII)
_SYMBOL = re.compile(r"[Α-Ωα-ω₀-₉ᵀ²³½ℓ∇∂√∞≤≥≠‖±]")
_TAG = re.compile(r"</?[a-z]+")
_LINE_START = re.compile(r"^(?:#+ |\||> |- |[0-9]+\. )", re.MULTILINE)
# Titles, glosses and the words of a mail stay English: in quotes, brackets or italics.
_QUOTED = re.compile(
    r'"[^"]*"|“[^”]*”|«[^»]*»|[(（][^()）]*.|[„《「][^“”》」]*.|(?<!\*)\*[^*\n]+\*(?!\*)'
)
_ONLY_ENGLISH = re.compile(
    r"\b(?:the|and|are|with|your?|each|from|this|that|which|what|its?|not|of|to|is)\b", re.I
)
_ANSWER_FOLD = re.compile(r"<summary>[^<]*\b[Aa]nswers?\b[^<]*")
_SENTENCE_END = re.compile(r"[.?!](?![\w.])|[。？！।؟]")


def _fixed_parts(text: str, markdown: bool) -> dict[str, Counter[str]]:
    """Each kind is cut out before the next is looked for, so that it is reported once."""
    found: dict[str, Counter[str]] = {"code": Counter(set(_CODE.findall(text)))}
    if not markdown:
        found["placeholder"] = Counter(placeholders(text))
    text = _CODE.sub(" ", text)
    if markdown:
        formulas = (_WORDS_IN_FORMULA.sub(r"\\text{}", f) for f in _FORMULA.findall(text))
        found["formula"] = Counter({re.sub(r"\s+", " ", formula) for formula in formulas})
        text = _FORMULA.sub(" ", text)
        found["Markdown mark"] = Counter(_LINE_START.findall(text) + _TAG.findall(text))
        found["Markdown mark"]["|"] += text.count("|")
    else:
        text = _FIELD.sub(" ", text)
    found["link"] = Counter(_LINK.findall(text))
    text = _LINK.sub(" ", text)
    found["code name"] = Counter(set(_NAME.findall(text)))
    text = _HUNDRED_MILLIONS.sub(lambda number: f"{100 * float(number[1]):g}", text)
    found["number"] = Counter(_NUMBER.findall(_THOUSANDS.sub("", text)))
    found["symbol"] = Counter(set(_SYMBOL.findall(text)))
    return found


def _broken_emphasis(text: str) -> Iterator[str]:
    """Markdown ignores a `*` between punctuation inside it and a letter outside it."""

    def stuck(inside: str, outside: str) -> bool:
        return inside.isspace() or (unicodedata.category(inside)[0] in "PS" and outside.isalnum())

    text = _FORMULA.sub("$", _CODE.sub("`", text))
    for match in re.finditer(r"(\*\*?)([^*\n]+)\1", text):
        before, after = text[match.start() - 1 : match.start()], text[match.end() :][:1]
        if stuck(match[2][0], before) or stuck(match[2][-1], after):
            yield match[0]


def _prose(text: str) -> str:
    for fixed in (_CODE, _FORMULA, _LINK, _FIELD, re.compile("<[a-z/][^<>]*>")):
        text = fixed.sub("…", text)
    return text


def _left_in_english(english: str, translation: str) -> Iterator[str]:
    """Names and labels may be alike in two languages. A sentence, or four words of one, may not."""
    yield from (fold for fold in _ANSWER_FOLD.findall(english) if fold in translation)
    before, after = (" ".join(_prose(text).split()) for text in (english, translation))
    if before == after and re.search(r"[a-z]{2} [a-z]{2,}[.?!]$", before):
        yield before
        return
    least = 1 if before == after else 3
    for run in re.findall(rf"\b[A-Za-z]+(?:,? [a-z]+\b){{{least},}}", _QUOTED.sub("…", after)):
        if run in before and _ONLY_ENGLISH.search(run):
            yield run


def usual_length(translations: Mapping[str, str]) -> float:
    """How long this language is beside English: about 1.2 for French, and 0.7 for Chinese."""
    pairs = (map(columns, map(_prose, pair)) for pair in translations.items())
    return median([after / before for before, after in pairs if before > 40] or [1.0])


def _shortened(english: str, translation: str, usual: float) -> Iterator[str]:
    """Paragraphs that lost a sentence and the room that it took, or half of their length."""
    before, after = (re.split(r"\n\s*\n", _prose(text).strip()) for text in (english, translation))
    if len(before) != len(after):
        before, after = [" ".join(before)], [" ".join(after)]
    for whole, kept in zip(before, after, strict=True):
        has_fewer = len(_SENTENCE_END.findall(kept)) < len(_SENTENCE_END.findall(whole))
        if len(whole) > 40 and columns(kept) < (0.72 if has_fewer else 0.45) * usual * len(whole):
            yield whole


def faults(english: str, translation: str, markdown: bool, usual: float = 1.0) -> Iterator[str]:
    """`usual` is the language's `usual_length`."""
    yield from (f"“{words}” is still English" for words in _left_in_english(english, translation))
    for paragraph in _shortened(english, translation, usual):
        yield f"“{paragraph[:40]}…” is much shorter in translation: is a sentence missing?"
    before, after = _fixed_parts(english, markdown), _fixed_parts(translation, markdown)
    for kind in before:
        yield from (f"the {kind} {lost} is missing" for lost in before[kind] - after[kind])
        yield from (f"the {kind} {new} was added" for new in after[kind] - before[kind])
    if markdown and not any(_broken_emphasis(english)):
        for span in _broken_emphasis(translation):
            yield f"{span} will show its asterisks: put a space outside them"
