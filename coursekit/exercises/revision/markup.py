"""The HTML of practice."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby

from coursekit.exercises.drawn import Asked, Drawn
from coursekit.exercises.feedback import Feedback, as_html
from coursekit.exercises.notation import paragraphs
from coursekit.exercises.quizzes import translated_html
from coursekit.exercises.revision.record import FIRM, Record
from coursekit.exercises.revision.syllabus import Lesson, heading
from coursekit.language import say

# A phone's number pad has no minus sign and no slash.
_BOX = 'type="text" enterkeyhint="go" autocomplete="off" autocapitalize="off" spellcheck="false"'
_POINT = re.compile(r"\((?:−?[\d.]+, ){1,2}−?[\d.]+\)(?![^<]*>)")


def unbroken(html: str) -> str:
    """So that no line ends inside a point such as (4, −3). What is in a tag is left alone."""
    return _POINT.sub(lambda point: point[0].replace(" ", "\N{NO-BREAK SPACE}"), html)


def on_paper(questions: Sequence[Asked]) -> str:
    parts = [] if questions else [paragraphs(say("There are no questions on these lessons yet."))]
    for number, asked in enumerate(questions, start=1):
        options = "".join(f"<li>{as_html(text)}</li>" for text in asked.options().values())
        parts += [
            f"<p><strong>{number}. {translated_html(asked.kind.title)}</strong></p>",
            asked.html() + (f"<ul>{options}</ul>" if options else ""),
            '<details style="margin:0.3em 0 1em"><summary style="cursor:pointer">'
            f"{escape(say('Show the solution'))}</summary>{asked.solution_html()}</details>",
        ]
    return "\n".join(['<div class="ck-recall">', *parts, "</div>"])


def question(asked: Asked, place: str) -> str:
    boxes = [
        f'<label class="ck-box"><span>{as_html(label)} =</span><input name="typed" {_BOX}></label>'
        for label in asked.labels()
    ] + [
        f'<label class="ck-option"><input type="radio" name="typed" value="{escape(key)}">'
        f"<span>{as_html(text)}</span></label>"
        for key, text in asked.options().items()
    ]
    return (
        f'<div class="ck-asked" tabindex="-1"><p><small>{escape(place)}</small><br>'
        f"<strong>{translated_html(asked.kind.title)}</strong></p>{asked.html()}</div>"
        f'<div class="ck-answers" role="group">{"".join(boxes)}</div>'
    )


def _button(action: str, label: str, more: str = "") -> str:
    return f'<button value="{action}"{more}>{escape(label)}</button>'


def buttons(is_over: bool, is_enough: bool) -> str:
    if not is_over:
        return _button("check", say("Check")) + _button("solve", say("Show the solution"))
    if is_enough:
        enough = paragraphs(say("That will do. Go on with the lesson."))
        return enough + _button("next", say("One more"))
    return _button("next", say("Next question"))


def reply(asked: Asked, feedback: Feedback, link: str) -> str:
    if feedback.status == "not attempted":
        return paragraphs(feedback.message)
    if feedback.status == "correct":
        return feedback._repr_html_() + asked.solution_html()
    again = say("Try again, or look at the solution.")
    middle = paragraphs(again) if feedback.status == "wrong" else asked.solution_html()
    later = escape(say("This idea will come back, with other numbers."))
    return f"{feedback._repr_html_()}{middle}<p>{later} {escape(say('To reread:'))} {link}</p>"


def _link(lesson: Lesson, kind: Drawn, words: str) -> str:
    address = escape(lesson.link(kind))
    return (
        f'<a class="ck-reread" href="{address}" target="_blank">{words}</a>' if address else words
    )


def reread(lesson: Lesson, kind: Drawn) -> str:
    words = [escape(lesson.title), as_html(heading(kind))]
    return _link(lesson, kind, " → ".join(filter(None, words)))


def menu(lessons: Sequence[Lesson], reached: Lesson) -> str:
    options = "".join(
        f'<option value="{escape(lesson.names[-1])}"{" selected" * (lesson is reached)}>'
        f"{escape(lesson.title)}</option>"
        for lesson in lessons
    )
    return (
        f"<label>{escape(say('Ask me about the lessons up to'))} <select>{options}</select></label>"
    )


def ideas(kinds: Mapping[str, tuple[Lesson, Drawn]], record: Record, now: float) -> str:
    levels = {name: min(record.kinds[name].level, FIRM) for name in kinds if name in record.kinds}
    due = sum(record.is_due(name, now) for name in kinds)
    firm = [*levels.values()].count(FIRM)
    summary = say("Firm ideas: {firm} of {count}.", firm=firm, count=len(kinds))
    today = (
        say("New or due today: {count}.", count=due) if due else say("Nothing more is due today.")
    )
    rule = say(
        "An idea is firm once you have got it right at the first try on three days, with a gap "
        "before each. A miss starts it again. Each idea links to its section."
    )
    parts = [f"<details><summary>{escape(summary)} {escape(today)}</summary>", paragraphs(rule)]
    states = {None: say("not asked yet"), 0: say("missed: reread it"), FIRM: "✓ " + say("firm")}
    for lesson, names in groupby(kinds, key=lambda name: kinds[name][0]):
        parts.append(f"<p><strong>{escape(lesson.title)}</strong></p><ul>")
        for name in names:
            level, kind = levels.get(name), kinds[name][1]
            state = states.get(level) or say("{count} of {total} days", count=level, total=FIRM)
            link = _link(lesson, kind, translated_html(kind.title))
            parts.append(f'<li data-level="{level}">{link} <small>{escape(state)}</small></li>')
        parts.append("</ul>")
    sure = escape(say("Erase your record of practice? This cannot be undone."))
    erase = _button("erase", say("Erase my record of practice"), f' data-confirm="{sure}"')
    return "".join([*parts, erase, "</details>"])
