"""Advice for what a French or a Chinese keyboard types, where Python wants something else."""

import ast
import re
import sys
import unicodedata
from typing import Any

from coursekit.exercises.feedback import Feedback
from coursekit.language import say

_MEANT = dict(zip("。、“”‘’«»【】−–—×÷", '.,""\'\'""[]---*/', strict=True))


def advice_for(error: BaseException | None) -> str:
    """What to change in a line that Python could not read. Empty for any other error."""
    if not isinstance(error, SyntaxError):
        return ""
    if found := re.match(r"invalid .*character.*U\+([0-9A-F]+)", error.msg):
        typed = chr(int(found[1], 16))
        meant = _MEANT.get(typed) or unicodedata.normalize("NFKC", typed)
        if meant == " ":
            return say("That line has a wide or a no-break space. Type an ordinary space there.")
        if meant.isascii():
            sentence = (
                "Python does not know the character `{typed}`. Type `{meant}` in its place. If you "
                "use a Chinese input method, switch it to English punctuation for code."
            )
            return say(sentence, typed=typed, meant=meant)
    if error.msg.startswith("leading zeros") and re.search(r"\d,0\d", error.text or ""):
        return say("Python writes decimals with a point: 0.5, not 0,5.")
    return ""


def advice_on_code(code: str) -> str:
    try:
        ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return advice_for(error)
    return ""


def advise_in_notebook() -> None:
    """Such a cell never reaches the checker, so the advice follows Python's own message."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if shell and hasattr(shell, "events"):
        shell.events.register("post_run_cell", _advise)


def _advise(result: Any) -> None:
    from IPython.display import display

    if advice := advice_for(getattr(result, "error_before_exec", None)):
        display(Feedback("wrong", advice, cause="typing"))
