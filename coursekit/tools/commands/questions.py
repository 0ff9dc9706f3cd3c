"""`coursekit questions`: paper versions with a key, and a question bank for Moodle."""

import argparse
import secrets
import shlex
from pathlib import Path

from coursekit.language import speaking
from coursekit.lessons import lesson_number, lesson_paths
from coursekit.tools.commands import Subcommands, add_language
from coursekit.tools.publish.choose import choose_languages, choose_lessons, describe_sources

_MOST, _FIRST_OPTIONAL_LESSON, _SAFE_SEED = 200, "10", 12


def register(subcommands: Subcommands) -> None:
    summary = "versions of a paper test, their key, and a question bank for Moodle"
    parser = subcommands.add_parser(
        "questions", help=f"write {summary}", description=f"Write {summary}."
    )
    add = parser.add_argument
    lesson = "a lesson's number or name, or the path of a notebook or of a folder of lessons"
    add("lessons", nargs="*", metavar="LESSON", help=f"{lesson} (default: the core lessons)")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add("--versions", type=_count, default=4, metavar="N", help="how many papers (default: 4)")
    length = "questions on a paper (default: 6 for one lesson, 2 more for each other, at most 20)"
    add("--length", type=_count, metavar="N", help=length)
    variants = "variants of each kind of question for Moodle (default: 20)"
    add("--variants", type=_count, default=20, metavar="N", help=variants)
    without = "leave out a kind, by its name in the key; may be repeated"
    add("--without", action="append", default=[], metavar="KIND", help=without)
    add("--seed", metavar="S", help="rebuild the same papers (default: a new, unguessable seed)")
    add("--pdf", action="store_true", help="also write PDFs (needs Chromium)")
    add_language(parser, "of the questions (default: that of the notebooks)", default=None)
    parser.set_defaults(run=run)


def _count(word: str) -> int:
    if not (word.isdecimal() and 1 <= int(word) <= _MOST):
        raise argparse.ArgumentTypeError(f"give a whole number from 1 to {_MOST}, not {word!r}")
    return int(word)


def run(args: argparse.Namespace) -> None:
    from coursekit.tools.questions.bank import kinds_by_lesson
    from coursekit.tools.questions.papers import Exam, write_exam

    seed = secrets.token_hex(8) if args.seed is None else args.seed.strip()
    if not seed:
        raise ValueError("The seed is empty. Leave out --seed, and one is drawn.")
    core = [path for path in lesson_paths() if lesson_number(path) < _FIRST_OPTIONAL_LESSON]
    lessons = choose_lessons(args.lessons) if args.lessons else core
    print(*describe_sources(args.lessons, lessons), sep="\n", flush=True)
    language, out = choose_languages(args.lang, lessons)[0], args.out.expanduser()
    bank = kinds_by_lesson(lessons, args.without)
    kinds = sum(map(len, bank.values()))
    length = args.length or min(4 + 2 * len(bank), 20, kinds)
    if length > kinds:
        raise ValueError(f"These lessons have {kinds} kinds of question. Lower --length to that.")
    options = {name: vars(args)[name] for name in ("out", "versions", "variants")}
    options |= {"length": length, "lang": language, "seed": seed}
    words = [f"--{name}={value}" for name, value in options.items()] + ["--pdf"] * args.pdf
    words += [f"--without={name}" for name in args.without]
    command = shlex.join(["coursekit", "questions", *args.lessons, *words])
    with speaking(language):
        write_exam(Exam(bank, seed, args.versions, length, args.variants, command), out, args.pdf)
    print(
        f"Wrote {args.versions} paper(s) of {length} question(s), key.html and moodle.xml to {out}"
    )
    print(f"The seed is {seed}. Keep it secret: it rebuilds the papers and their answers.")
    if len(seed) < _SAFE_SEED:
        print("A student could guess so short a seed. For a real test, leave out --seed.")
