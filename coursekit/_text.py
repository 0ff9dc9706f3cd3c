"""Messages for students, in the form that a translator needs."""


def say(sentence: str, /, **fields: object) -> str:
    """Fill the named fields of a whole sentence: `say("It makes {count} errors.", count=3)`.

    An f-string, or a sentence joined from pieces, could not be looked up in another language.
    """
    return sentence.format(**fields)
