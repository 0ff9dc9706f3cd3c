"""`coursekit assign`, `grade` and `mark`: set a sheet, mark its code, mark its written parts."""

import argparse
import os
from importlib.util import find_spec
from pathlib import Path

from coursekit.tools.commands import Subcommands, add_language


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser(
        "assign",
        help="set a homework sheet",
        description="Make the marking folder of a sheet. Students get what is in DIR/handout.",
    )
    parser.add_argument("sheet", metavar="SHEET", help="1, 2, 3, 4, exam, or a notebook of yours")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="keep it private")
    add_language(parser, "of the handout; answers may come back in any")
    parser.set_defaults(run=_assign)

    parser = subcommands.add_parser(
        "grade",
        help="mark the submissions of a sheet",
        description="Mark what is new or changed, and write grades.csv, the file for the LMS, "
        "the feedback and report.html in DIR. Marks given by a person are kept.",
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder that assign made")
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="Moodle's or Canvas's zip (1 GB unpacked at most), or a folder of ID.ipynb or ID/",
    )
    parser.add_argument(
        "--roster",
        type=Path,
        required=True,
        metavar="CSV",
        help="Moodle's grading worksheet, Canvas's gradebook, or any list with an id column",
    )
    parser.add_argument(
        "--column",
        default="",
        metavar="TITLE",
        help="the assignment in Canvas's gradebook, if its title is not the sheet's",
    )
    for option, default, meaning in (
        ("--jobs", min(os.cpu_count() or 1, 8), "submissions at a time"),
        ("--seconds", 20, "processor time for each statement and each call of a function"),
        ("--memory", 2000, "megabytes for each submission"),
    ):
        help_ = f"{meaning} (default: {default})"
        parser.add_argument(option, type=int, default=default, metavar="N", help=help_)
    parser.add_argument(
        "--unsafe",
        action="store_true",
        help="run the submissions with no seal, and so with your rights to files and the network",
    )
    parser.set_defaults(run=_grade)

    parser = subcommands.add_parser(
        "mark",
        help="open nbgrader's form, to mark the written parts",
        description="Open nbgrader's form for DIR. Other options, such as --no-browser and "
        "--port 9999, go to Jupyter's server.",
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder that assign made")
    parser.set_defaults(run=_mark, passed_on=[])


def _need_nbgrader() -> None:
    if not all(map(find_spec, ("nbgrader", "latex2mathml"))):
        raise ValueError(
            "Homework needs nbgrader and latex2mathml. Run this command through `python run.py`, "
            'or install them in the course\'s folder with: pip install ".[grading]"'
        )


def _assign(args: argparse.Namespace) -> None:
    _need_nbgrader()
    from coursekit.lessons import homework_folder
    from coursekit.tools.marking.assign import assign, find_sheet
    from coursekit.tools.named_files import is_exam, named_by_cells

    source = find_sheet(args.sheet)
    sheet = assign(source, args.out, args.lang)
    print(f"{sheet.title}: {len(sheet.parts)} parts, {sheet.points:g} points. Give the students:")
    print(*(f"    {p}" for p in sorted(args.out.glob("handout/**/*")) if p.is_file()), sep="\n")
    named = named_by_cells(sheet.notebook.cells, source.parent, source.parent)
    for file in sorted(filter(is_exam, named)):
        print(f"Left out, though the sheet names it: {file} is a test or its answers.")
    print(f"Keep the rest of {args.out} to yourself: it holds the solutions.")
    if source.resolve().parent == homework_folder().resolve():
        print(
            "This sheet's solutions and hidden cases are public, in the course's repository. For "
            "marks that count, set a sheet of your own: see docs/instructor/homework.md."
        )


def _grade(args: argparse.Namespace) -> None:
    _need_nbgrader()
    if min(args.jobs, args.seconds, args.memory) < 1:
        raise ValueError("--jobs, --seconds and --memory must be 1 or more.")
    from coursekit.tools.marking.grading import grade
    from coursekit.tools.marking.sandbox import Sandbox

    sandbox = Sandbox(args.seconds, args.memory, args.unsafe)
    grade(args.folder, args.submissions, args.roster, sandbox, args.jobs, args.column)


def _mark(args: argparse.Namespace) -> None:
    _need_nbgrader()
    from coursekit.tools.marking.folder import Folder
    from coursekit.tools.marking.server import serve

    serve(Folder(args.folder.resolve()), args.passed_on)
