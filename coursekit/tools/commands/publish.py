"""`coursekit slides`, `figures`, `solved` and `site`: the editions derived from the notebooks."""

import argparse
from collections.abc import Callable
from pathlib import Path

from coursekit.language import ENGLISH, speaking
from coursekit.tools.commands import Subcommands, warn
from coursekit.tools.publish.choose import choose_languages, choose_lessons, describe_sources

_FIGURES = Path("figures")


def register(subcommands: Subcommands) -> None:
    def add(
        run: Callable[[argparse.Namespace], None], summary: str, out: Path | None = None
    ) -> argparse.ArgumentParser:
        parser = subcommands.add_parser(
            run.__name__, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        parser.add_argument(
            "lessons",
            nargs="*",
            metavar="LESSON",
            help="the number or name of one of the course's own lessons, or the path "
            "of a notebook or of a folder of lessons (default: the whole course)",
        )
        parser.add_argument(
            "--out",
            type=lambda word: Path(word).expanduser(),
            required=out is None,
            metavar="DIR",
            help="the folder to write to" + (f" (default: {out})" if out else ""),
        )
        several = "; for a site with a language switch, `all` or a list such as `en,fr`"
        parser.add_argument(
            "--lang",
            metavar="CODE",
            help="the language, such as fr or zh (default: that of the notebooks)"
            + (several if run is site else ""),
        )
        parser.set_defaults(run=run)
        return parser

    add(slides, "write slide decks that work offline").add_argument(
        "--pdf", action="store_true", help="also write each deck as a PDF (needs Chromium)"
    )
    add(figures, "write the key figures as SVG and PNG, with their captions", _FIGURES)
    add(solved, "write the lessons with every exercise solved and run")
    add(site, "write the course as a website that works offline").add_argument(
        "--pdf", action="store_true", help="also print the course as one book (needs Chromium)"
    )


def slides(args: argparse.Namespace) -> None:
    from coursekit.tools.publish.slides import write_slides

    lessons = _lessons(args)
    with speaking(_language(args, lessons)):
        warn(write_slides(lessons, args.out, pdf=args.pdf))
    print(f"Wrote {len(lessons)} deck(s). Open {args.out / 'index.html'}")


def figures(args: argparse.Namespace) -> None:
    from coursekit.tools.publish.figures import write_figures

    if args.lessons and not args.out:
        raise ValueError(
            f"Add --out DIR when you name lessons, or {_FIGURES} would lose its other figures."
        )
    lessons, out = _lessons(args), args.out or _FIGURES
    language = _language(args, lessons)
    if language != ENGLISH and not args.out:
        raise ValueError(
            f"Add --out DIR with --lang, or {_FIGURES} would lose its English figures."
        )
    print(f"Running {len(lessons)} lesson(s).", flush=True)
    with speaking(language):
        count = write_figures(lessons, out)
    print(f"Wrote {count} figure(s). Their captions are in {out / 'README.md'}")


def solved(args: argparse.Namespace) -> None:
    from coursekit.tools.publish.solved import write_solved

    lessons = _lessons(args)
    with speaking(_language(args, lessons)):
        print(f"Running {len(lessons)} lesson(s).", flush=True)
        warn(write_solved(lessons, args.out))
    print(f"The solved lessons are in {args.out}")


def site(args: argparse.Namespace) -> None:
    from coursekit.tools.publish.site import write_site

    lessons = _lessons(args)
    warn(write_site(lessons, args.out, choose_languages(args.lang, lessons), pdf=args.pdf))
    print(f"Wrote the site. Open {args.out / 'index.html'}")


def _lessons(args: argparse.Namespace) -> list[Path]:
    lessons = choose_lessons(args.lessons)
    print(*describe_sources(args.lessons, lessons), sep="\n", flush=True)
    return lessons


def _language(args: argparse.Namespace, lessons: list[Path]) -> str:
    first, *others = choose_languages(args.lang, lessons)
    if others:
        raise ValueError(
            "Only a site holds several languages. Run this command once for each, with its own "
            f"folder: --lang {others[0]} --out DIR."
        )
    return first
