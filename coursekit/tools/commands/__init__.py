"""Subcommands. A module's `register(subcommands)` adds parsers, each with a `run` default.

Heavy imports go inside `run`, so that `coursekit --help` answers at once.
"""

import argparse
import sys
from typing import TypeAlias

from coursekit.language import ENGLISH, languages

Subcommands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_language(parser: argparse.ArgumentParser, what: str, default: str | None = ENGLISH) -> None:
    parser.add_argument("--lang", choices=languages(), default=default, help=f"the language {what}")


def warn(warnings: list[str]) -> None:
    sys.stdout.flush()  # so that they come after what was printed, in a file too
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
