"""`coursekit translations`: list what is stale or faulty, or update the catalogues."""

import argparse
import textwrap

from coursekit.language import languages
from coursekit.tools.commands import Subcommands


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser(
        "translations", help="list the passages whose translation is stale, missing or faulty"
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help="such as perceptron or homework_1; default: all"
    )
    parser.add_argument("--lang", metavar="CODE", help="default: every language")
    parser.add_argument(
        "--update",
        action="store_true",
        help="first put new and changed passages into the PO files; starts a new language too",
    )
    parser.add_argument(
        "--strict", action="store_true", help="fail on a stale or missing passage, as on a fault"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from babel import localedata

    from coursekit.language import known_language
    from coursekit.tools.translation import catalogues
    from coursekit.tools.translation.sources import parts

    known = {part.name: part for part in parts()}
    if unknown := [name for name in args.parts if name not in known]:
        raise ValueError(f"There is no part {unknown[0]!r}. Choose from {', '.join(known)}.")
    if args.lang and not args.update:
        known_language(args.lang)
    if args.lang and (args.lang == "en" or not localedata.exists(args.lang)):
        raise ValueError(f"Cannot translate into {args.lang!r}. Give a code such as de or pt_BR.")
    stale = faulty = 0
    for language in [args.lang] if args.lang else languages()[1:]:
        for name in args.parts or known:
            if args.update:
                catalogues.update(known[name], language)
            found = list(catalogues.findings(known[name], language))
            if found:
                print(known[name].catalogue_path(language))
            for source, fault in found:
                start = textwrap.shorten(source.text, 60, placeholder="…")
                print(f"  {source.file}: “{start}”: {fault or 'shown in English'}")
                stale, faulty = stale + (not fault), faulty + bool(fault)
    print(f"Stale or missing: {stale}. Faults: {faulty}.")
    return 1 if faulty or (stale and args.strict) else 0
