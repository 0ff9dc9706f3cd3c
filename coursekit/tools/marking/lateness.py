"""What the LMS says of lateness, and the penalties and extensions of the file late.toml."""

import math
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from coursekit.tools.marking.outcome import MARKED, Outcome
from coursekit.tools.marking.roster import Roster
from coursekit.tools.marking.sheet import Sheet

_TABLES = ("extension_days", "days_late", "penalty_percent")
# Moodle's units in the course's languages, as shares of a day.
_UNITS = {
    **dict.fromkeys(("year", "an", "année", "年"), 365),
    **dict.fromkeys(("day", "jour", "天", "日"), 1),
    **dict.fromkeys(("hour", "heure", "小时"), 1 / 24),
    **dict.fromkeys(("min", "minute", "分钟", "分"), 1 / 1440),
    **dict.fromkeys(("sec", "second", "seconde", "s", "秒"), 1 / 86400),
}
_SPAN = re.compile(rf"(\d+)\s({'|'.join(sorted(_UNITS, key=len, reverse=True))})s?(?![a-z])")


@dataclass(frozen=True)
class Rules:
    """Each table has a number under a student's main ID."""

    percent_per_day: float = 0
    extension_days: dict[str, float] = field(default_factory=dict)
    days_late: dict[str, float] = field(default_factory=dict)
    penalty_percent: dict[str, float] = field(default_factory=dict)


def read_rules(path: Path, roster: Roster) -> Rules:
    if not path.exists():
        return Rules()
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        rate = _number("percent_per_day", settings.pop("percent_per_day", 0))
        return Rules(rate, **{name: _table(name, got, roster) for name, got in settings.items()})
    except ValueError as error:
        raise ValueError(
            f"{path} cannot be used: {error}. See docs/instructor/marking.md."
        ) from None


def _table(name: str, table: object, roster: Roster) -> dict[str, float]:
    if name not in _TABLES or not isinstance(table, dict):
        raise ValueError(f"{name} is not percent_per_day, or one of [{'], ['.join(_TABLES)}]")
    numbers = {}
    for id_, value in table.items():
        if len(owners := roster.with_id(id_)) != 1 or isinstance(value, dict):
            raise ValueError(f"{id_} is not one student's ID (an address needs quotation marks)")
        numbers[owners[0].id] = _number(f"{id_} in [{name}]", value)
    return numbers


def _number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
        raise ValueError(f"{name} must be a number from 0 to 100")
    return value


def days_in(lateness: str) -> float | None:
    """None if the LMS gives no length of time, or gives it in another language."""
    spans = _SPAN.findall(lateness)
    if lateness and (not spans or len(spans) != len(re.findall(r"\d+", lateness))):
        return None
    return sum(int(count) * _UNITS[unit] for count, unit in spans)


def apply(rules: Rules, outcome: Outcome, sheet: Sheet) -> None:
    """A day that is begun counts whole. A penalty is a share of the sheet's points."""
    percent = rules.penalty_percent.get(outcome.id)
    if percent is None and rules.percent_per_day:
        days = rules.days_late.get(outcome.id, days_in(outcome.lateness))
        if days is None:
            outcome.notes.append("It is late. Say by how much under [days_late] in late.toml.")
            outcome.status = "late" if outcome.status == MARKED else outcome.status
            return
        over = round(days - rules.extension_days.get(outcome.id, 0), 6)
        percent = rules.percent_per_day * max(0, math.ceil(over))
    outcome.penalty = round(min(percent or 0, 100) * sheet.points / 100, 2)
