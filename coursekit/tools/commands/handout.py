"""`coursekit handout`: turn an instructor's folder into the students' edition."""

import argparse
from pathlib import Path

from coursekit.tools.commands import Subcommands, add_language, warn


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser(
        "handout",
        help="write the students' edition of your teaching folder",
        description="Write the students' edition of your teaching folder: its lessons, the files "
        "that their visible cells name or import, and its folder called share. Speaker notes "
        "and typed answers are taken out.",
    )
    parser.add_argument("source", type=Path, metavar="SOURCE", help="such as my-teaching")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="a folder, or a NAME.zip"
    )
    add_language(parser, "to translate into; passages that you changed stay as they are")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from coursekit.tools.workspace.edition import write_handout

    source, out = args.source.expanduser(), args.out.expanduser()
    edition = write_handout(source, out, args.lang)
    print(f"Reading {source.resolve()}\nStudents get:")
    print(*(f"    {name}" for name in sorted([*edition.notebooks, *edition.others])), sep="\n")
    print("Left out:", "    the speaker notes", *left_out_lines(edition.left_out), sep="\n")
    if "" in edition.left_out.values():
        print(f"To hand out a file that no lesson names, put it in {source / 'share'}.")
    warn(edition.warnings)
    print(f"Share {out}. Students follow it with `python run.py --from PATH`.")


def left_out_lines(reasons: dict[str, str]) -> list[str]:
    return [f"    {name}: {why}" if why else f"    {name}" for name, why in reasons.items()]
