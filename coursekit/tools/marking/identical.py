"""Find long answers that are the same word for word. What that means is for a person to say."""

from collections import defaultdict

from coursekit.tools.marking.sheet import ID_TAG, tags
from coursekit.tools.marking.work import Slot, digest

# In characters, without spaces. Shorter answers are alike by nature.
_LONG_TEXT, _LONG_SUBMISSION = 100, 400
_WHOLE = "The whole submission"
_NAMED = 5


def fingerprints(slots: list[Slot]) -> dict[str, str]:
    """A digest of each long written answer, and of all that the student typed but their ID."""
    found, everything = {}, ""
    for slot in slots:
        if ID_TAG in tags(slot.given):
            continue
        given, cells = set(slot.given.source.splitlines()), slot.own
        lines = [line for cell in cells for line in cell.source.splitlines() if line not in given]
        pictures = [data for cell in cells for data in cell.attachments.values()]
        text = "".join("".join(lines).casefold().split()) + "".join(map(str, pictures))
        everything += text
        if slot.part and slot.part.written and len(text) >= _LONG_TEXT:
            found[f"The answer to {slot.part.name}"] = digest(text)
    return found | ({_WHOLE: digest(everything)} if len(everything) >= _LONG_SUBMISSION else {})


def flags(students: dict[str, dict[str, str]]) -> dict[str, str]:
    """From each student's fingerprints, the note for those who share one."""
    holders = defaultdict(list)
    for id_, prints in students.items():
        for item in prints.items():
            holders[item].append(id_)
    notes = {}
    for id_, prints in students.items():
        shared = {item[0]: holders[item] for item in prints.items() if len(holders[item]) > 1}
        sentences = []
        for what, ids in shared.items():
            if what == _WHOLE or ids != shared.get(_WHOLE):
                others = [other for other in ids if other != id_]
                more = f" and {len(others) - _NAMED} more" * (len(others) > _NAMED)
                sentences.append(
                    f"{what} is the same as that of {', '.join(others[:_NAMED])}{more}."
                )
        if sentences:
            notes[id_] = " ".join([*sentences, "There may be a good reason."])
    return notes
