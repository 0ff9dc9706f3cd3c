"""`coursekit compare` cross-validates the course's methods on a file of one's own."""

import argparse
from pathlib import Path

from coursekit.commands import Subcommands


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser(
        "compare",
        help="compare the course's methods on a file of your own",
        description="Cross-validate the course's methods on a file of your own.",
    )
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, Excel, ARFF, KEEL or LIBSVM")
    parser.add_argument(
        "--target", metavar="COLUMN", help="the label column: its name, or its position from 0"
    )
    parser.add_argument(
        "--positive", metavar="LABEL", help="the class that is sought, set against all the others"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="write an HTML report here")
    parser.add_argument(
        "--encoding", metavar="NAME", help="such as gbk or cp1252 (default: detected)"
    )
    parser.add_argument(
        "--header",
        type=_header,
        metavar="LINES",
        help="where the columns' names are: a line such as 3, lines such as 1,2, yes or no",
    )
    for flag, meaning in {"--keep": "use as features", "--drop": "leave out"}.items():
        parser.add_argument(
            flag, nargs="+", action="extend", metavar="COLUMN", help=f"columns to {meaning}"
        )
    parser.set_defaults(run=run)


def _header(text: str) -> bool | list[int]:
    words = {"yes": True, "true": True, "no": False, "none": False, "false": False}
    if text.lower() in words:
        return words[text.lower()]
    if all(part.strip().isdecimal() and int(part) > 0 for part in text.split(",")):
        return [int(part) for part in text.split(",")]
    raise argparse.ArgumentTypeError("give yes, no, or lines counted from 1, such as 3 or 1,2")


def run(args: argparse.Namespace) -> None:
    from coursekit import datasets

    try:
        data = datasets.read(
            args.file,
            args.target,
            args.encoding,
            header=args.header,
            keep=args.keep,
            drop=args.drop,
        )
        # Shown first, so that a wrong label is seen before the wait.
        print(data, end="\n\n", flush=True)

        from coursekit import study

        print(study.compare(data, positive=args.positive, out=args.out))
    except MemoryError:
        raise ValueError("There is not enough memory. Save a sample of the file's rows.") from None
    if args.out is not None:
        print(f"\nWrote {args.out / 'report.html'}, and its tables as CSV.")
