"""`coursekit lab` and `coursekit teach`: open a working copy of the lessons in JupyterLab."""

import argparse
import os
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from coursekit.language import language, say, speaking
from coursekit.lessons import lesson_paths, lessons_folder
from coursekit.tools.commands import Subcommands, add_language
from coursekit.tools.commands.handout import left_out_lines
from coursekit.tools.launcher import start_jupyterlab as _start_jupyterlab

if TYPE_CHECKING:
    from coursekit.tools.workspace.record import Record
    from coursekit.tools.workspace.workspace import Report

# JupyterLab's options that take no value: a word after one of these is DIR.
_SWITCHES = {
    "-y",
    "--allow-root",
    "--autoreload",
    "--collaborative",
    "--custom-css",
    "--debug",
    "--expose-app-in-browser",
    "--no-browser",
}
_OWN_OPTIONS = ("--lang", "--from", "--update", "--no-start")


def register(subcommands: Subcommands) -> None:
    for name, folder, summary in (
        ("lab", "my-course", "open your own copy of the lessons in JupyterLab"),
        ("teach", "my-teaching", "open a copy of the lessons that keeps the speaker notes"),
    ):
        # DIR is not declared, as argparse would take the 9999 of `--port 9999` for it.
        parser = subcommands.add_parser(
            name,
            help=summary,
            usage=f"coursekit {name} [DIR] [--lang CODE] [--from SOURCE] [--update] "
            "[--no-start] [JupyterLab options]",
            description=f"{summary[0].upper()}{summary[1:]}. Lessons missing from DIR (default: "
            f"{folder}) are copied there, and only --update or a new --lang changes a file. Other "
            "options, such as --no-browser and --port 9999, go to JupyterLab.",
            allow_abbrev=False,
        )
        add_language(parser, "of the course; DIR remembers it, and a change keeps your work", None)
        parser.add_argument(
            "--from",
            dest="source",
            metavar="SOURCE",
            help="follow an instructor's edition, as a folder or a zip; DIR remembers it",
        )
        parser.add_argument(
            "--update",
            action="store_true",
            help="merge newer versions of the lessons with your work, after a backup",
        )
        parser.add_argument("--no-start", action="store_true", help="do not start JupyterLab")
        parser.set_defaults(
            run=run, passed_on=[], default_folder=folder, keep_notes=name == "teach"
        )


def run(args: argparse.Namespace) -> None:
    from coursekit.tools.workspace.migration import migrate
    from coursekit.tools.workspace.record import Record, locked

    named, options = _split(args.passed_on)
    default = Path(os.environ.get("COURSEKIT_HOME", ""), args.default_folder)
    folder = (Path(named).expanduser() if named else default).resolve()
    with speaking(args.lang or Record.read(folder).language):
        _refuse_misspelt(options, None if folder.exists() else named)
        if folder.exists() and not folder.is_dir():
            raise ValueError(
                say("{path} is a file. Name a folder for your copy of the lessons.", path=folder)
            )
        if args.source and folder in (lessons_folder().resolve(), _path(args.source).resolve()):
            raise ValueError(say("Name another folder for your copy than {path}.", path=folder))
        lines = []
        if folder != lessons_folder().resolve():
            with locked(folder):
                _tell_of_migration(*migrate(folder))
                record = Record.read(folder)  # anew, as another run may have held the lock
                with speaking(args.lang or record.language):
                    lines = _prepare(folder, record, args)
        print(say("Your lessons are in {folder}", folder=folder), *lines, sep="\n")
        if not args.no_start:
            _open(folder, options)


def _path(source: str | Path) -> Path:
    """Not resolved: a link that an instructor points at each new edition is followed anew."""
    return Path(source).expanduser().absolute()


def _tell_of_migration(changed: list[str], backups: Path) -> None:
    if changed:
        print(say("Adapted {count} file(s) to this version of the course.", count=len(changed)))
        print(say("The earlier files are in {folder}", folder=backups))
        print(say("If a lesson is still open in a browser tab, reload the page."))


def _open(folder: Path, options: list[str]) -> None:
    first = [*lesson_paths(folder), *sorted(folder.glob("*.ipynb")), Path()][0]
    print(say("Starting JupyterLab. To stop it, press Ctrl-C twice here."), flush=True)
    opening = {
        "--ServerApp.root_dir": str(folder),
        "--LabApp.default_url": f"/lab/tree/{quote(first.name)}",
    }
    given = {option.partition("=")[0] for option in options}
    if given & {"--notebook-dir", "--ServerApp.root_dir"}:
        opening.clear()
    _start_jupyterlab([f"{k}={v}" for k, v in opening.items() if k not in given] + options)


def _prepare(folder: Path, record: "Record", args: argparse.Namespace) -> list[str]:
    """Fill or update the working copy. Returns what to tell the reader."""
    from coursekit.tools.workspace.edition import read_edition
    from coursekit.tools.workspace.workspace import Workspace

    source = _path(args.source or record.source or lessons_folder())
    own = source.resolve() == lessons_folder().resolve()
    if folder == source.resolve():
        return []
    try:
        edition = read_edition(source, blank=False if own else None, notes=args.keep_notes)
    except (ValueError, OSError) as error:
        if own or args.source:
            raise
        advice = say("To follow your instructor's edition again, add --from and its new place.")
        if args.update:
            raise ValueError(f"{error} {advice}") from None
        return [str(error), advice]
    record.source = None if own else str(source)
    workspace = Workspace(folder, record, edition, args.keep_notes)
    report = workspace.prepare(update=args.update or record.language != language())
    if not report.busy:  # last, so that a change of language that was cut short is made again
        record.language = language()
        record.write(folder)
    lines = [] if own else [say("They follow the edition at {source}", source=source)]
    if edition.left_out and (args.source or args.update):
        lines.append(say("These files of the edition are left out:"))
        lines += left_out_lines(edition.left_out)
    return lines + _describe(report)


def _split(words: list[str]) -> tuple[str | None, list[str]]:
    """DIR, if there is one, and JupyterLab's options."""
    folders, options, awaits_value = [], [], False
    for word in words:
        is_option = word.startswith("-")
        if is_option or awaits_value:
            options.append(word)
        else:
            folders.append(word)
        awaits_value = is_option and "=" not in word and word not in _SWITCHES
    if len(folders) > 1:
        raise ValueError(f"Name one folder, not {folders}. Put quotes round a name with spaces.")
    return (folders[0] if folders else None), options


def _refuse_misspelt(options: list[str], new_folder: str | None) -> None:
    """JupyterLab would pass over a mistyped option of ours, and `update` would name a new copy."""
    names = [option.partition("=")[0] for option in options if option.startswith("-")]
    guesses = {name: get_close_matches(name.lower(), _OWN_OPTIONS, 1, 0.7) for name in names}
    if f"--{new_folder}" in _OWN_OPTIONS:
        guesses[str(new_folder)] = [f"--{new_folder}"]
    for word, close in guesses.items():
        if close:
            raise ValueError(f"{word}? {say('Did you mean {guess!r}?', guess=close[0])}")


def _describe(report: "Report") -> list[str]:
    lines = []
    if report.copied:
        lines.append(say("Copied {count} new file(s).", count=len(report.copied)))
    for heading, names in (
        (say("Your changes are kept in:"), report.edited),
        (say("The course has a newer version of:"), report.outdated),
        (say("These differ from the course's, by your changes or by an update:"), report.different),
        (say("Renamed, as in the new version:"), report.renamed),
        (say("Left out, since you deleted them:"), report.cut),
        (say("Replaced by the new version:"), report.replaced),
        (say("Updated, with your work kept:"), report.merged),
        (say('Look for the notes that begin "Update" in:'), report.marked),
        (say("These could not be merged. Your version is now called:"), report.set_aside),
        (say("No longer needed, and moved to the backup:"), report.removed),
        (say("No longer in the course, and kept because you changed them:"), report.withdrawn),
        (say("Not updated, because they were saved just now. Update again:"), report.busy),
    ):
        if names:
            lines += [heading, *(f"    {name}" for name in sorted(set(names)))]
    if report.outdated or report.different:
        lines.append(
            say("To get the new version and keep your work, run the same command with --update.")
        )
    if report.backups:
        lines += [
            say("The earlier files are in {folder}", folder=report.backups),
            say(
                "If a lesson is still open in a browser tab, reload the page. If it has unsaved "
                "work, first save it, choose Overwrite, and update again."
            ),
        ]
    return lines
