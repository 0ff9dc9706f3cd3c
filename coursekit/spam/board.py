"""The scoreboard on which the lessons end: spam missed and good mail blocked, a row a method."""

import html
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from coursekit.language import columns, phrase, say, translated
from coursekit.metrics import accuracy, pure_accuracy
from coursekit.spam.methods import METHODS, standard
from coursekit.spam.split import Mails, says_spam
from coursekit.support.arrays import Array

# The rows that the lessons add, by keywords such as `lower_bias=`.
ADDED_ROWS = phrase("lower bias"), phrase("memoriser"), phrase("averaged perceptron")


class Score(NamedTuple):
    missed: int
    blocked: int
    accuracy: float
    pure_accuracy: float


@dataclass(frozen=True, repr=False)
class Scoreboard:
    """`scores` has each method's numbers. Those named in `own` came from the notebook."""

    scores: dict[str, Score]
    own: tuple[str, ...]
    caption: str
    shows_pa: bool

    def _cells(self) -> list[list[str]]:
        rows = [
            [say("method"), say("spam missed"), say("good mail blocked"), say("accuracy"), "PA"]
        ]
        for name, (missed, blocked, *shares) in self.scores.items():
            label = translated(METHODS[name].label if name in METHODS else name.replace("_", " "))
            rows.append([label, str(missed), str(blocked), *(f"{share:z.3f}" for share in shares)])
        return rows if self.shows_pa else [row[:-1] for row in rows]

    def __repr__(self) -> str:
        rows, lines = self._cells(), [self.caption]
        widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            gaps = [" " * (width - columns(cell)) for cell, width in zip(row, widths, strict=True)]
            numbers = (gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))
            lines.append("  ".join([row[0] + gaps[0], *numbers]))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        def line(row: list[str], tag: str, is_bold: bool) -> str:
            style = f"padding:0.15em 0.7em;font-weight:{700 if is_bold else 400};text-align"
            cells = (
                f'<{tag} style="{style}:{"right" if i else "left"}">{html.escape(cell)}</{tag}>'
                for i, cell in enumerate(row)
            )
            return f"<tr>{''.join(cells)}</tr>"

        head, *rows = self._cells()
        named = zip(self.scores, rows, strict=True)
        body = "".join(line(row, "td", name in self.own) for name, row in named)
        return (
            '<table class="ck-scoreboard" style="font-size:min(1em,25px);table-layout:auto">'
            f'<caption style="caption-side:top;color:inherit">{html.escape(self.caption)}</caption>'
            f"<thead>{line(head, 'th', True)}</thead><tbody>{body}</tbody></table>"
        )


def scoreboard(
    mails: Mails, lesson: str, /, *, test: tuple[Array, Array] | None = None, **own: ArrayLike
) -> Scoreboard:
    """Score the methods taught up to `lesson`, on the validation mails or on `test=unseal(mails)`.

    Each further keyword gives a θ, or a prediction for each mail. It takes the place of the method
    of that name, as in `scoreboard(mails, "03", perceptron=theta)`, or else adds a row.
    """
    if not isinstance(lesson, str) or not re.fullmatch(r"\d\d[a-z]?", lesson):
        raise ValueError(say('Give the lesson\'s number in quotes, such as "03" or "06b".'))
    X, y = (mails.X_val, mails.y_val) if test is None else test
    taught = [
        name
        for name, method in METHODS.items()
        if method.taught_in <= lesson and (mails.rare or not method.for_rare_spam)
    ]
    scores = {}
    for name in dict.fromkeys([*taught, *own]):
        given = own[name] if name in own else standard(len(mails.words), mails.rare, name)
        said = np.where(_predictions(mails, X, np.asarray(given)), 1, -1)
        missed, blocked = int(np.sum(said < y)), int(np.sum(said > y))
        scores[name] = Score(missed, blocked, accuracy(y, said), pure_accuracy(y, said))
    counts = {"spam": np.sum(y > 0), "good": np.sum(y < 0)}
    caption = (
        say("Validation mails: {spam} spam, {good} good", **counts)
        if test is None
        else say("Test mails: {spam} spam, {good} good", **counts)
    )
    # A class may take the SVM without pure accuracy.
    return Scoreboard(scores, tuple(own), caption, shows_pa=lesson >= "06" and lesson != "06b")


def _predictions(mails: Mails, X: Array, given: Array) -> Array:
    if given.shape == (len(X),) and np.isin(given, (-1, 0, 1)).all():
        return given > 0
    if given.shape != (X.shape[1],):
        sentence = "Give a θ of {n} numbers, or a prediction of +1 or −1 for each of {m} mails."
        raise ValueError(say(sentence, n=X.shape[1], m=len(X)))
    return says_spam(X, mails.checked(given))
