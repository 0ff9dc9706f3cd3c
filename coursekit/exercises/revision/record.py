"""What practice remembers of a student, and which kind of question that makes the next."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

FORMAT = 1
DAY = 24 * 3600
GAPS = (1, 3, 7, 16, 35, 75)  # days until a kind comes back, after 1, 2, … right answers
FIRM = 3
_EARLY = DAY / 3  # so that tomorrow morning counts as a day after this afternoon
_BETWEEN = 3  # other questions, before a kind is asked again


@dataclass(frozen=True)
class Standing:
    """`level` counts the right answers since the last miss, but only those that were due."""

    level: int
    due: float
    seen: float


@dataclass
class Record:
    reached: str = ""  # a lesson's name
    kinds: dict[str, Standing] = field(default_factory=dict)

    @classmethod
    def read(cls, stored: str | None) -> "Record":
        """Raises ValueError if the text is no record of this format."""
        if stored is None:
            return cls()
        try:
            found = json.loads(stored)
            kinds = {
                name: Standing(max(int(kind["level"]), 0), int(kind["due"]), int(kind["seen"]))
                for name, kind in found["kinds"].items()
            }
            if found["format"] != FORMAT:
                raise ValueError(found["format"])
            return cls(str(found["reached"]), kinds)
        except (KeyError, TypeError, AttributeError, OverflowError) as error:
            raise ValueError(error) from None

    def text(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)})

    def note(self, name: str, right: bool, now: float) -> None:
        """Take in a first try."""
        before = self.kinds.get(name, Standing(0, now, now))
        if not right:
            level, due = 0, now
        elif before.level and now < before.due:
            level, due = before.level, before.due
        else:
            level = before.level + 1
            due = now + GAPS[min(level, len(GAPS)) - 1] * DAY - _EARLY
        self.kinds[name] = Standing(level, int(due), int(now))

    def merge(self, other: "Record") -> None:
        """Of two standings in one kind, the later holds."""
        for name, theirs in other.kinds.items():
            self.kinds[name] = max(self.kinds.get(name, theirs), theirs, key=lambda s: s.seen)

    def is_due(self, name: str, now: float) -> bool:
        return name not in self.kinds or self.kinds[name].due <= now

    def choose(self, names: Sequence[str], asked: Sequence[str], now: float) -> str:
        """What was missed, then what is due, what is new, and what has rested longest.

        `asked` is this sitting so far. Of equals, the first in `names` is taken.
        """

        def urgency(name: str) -> tuple[int, float]:
            standing = self.kinds.get(name)
            if standing is None:
                return 2, 0
            if standing.level == 0:  # every other turn, or a few hard kinds would shut out the rest
                return 4 if len(asked) % 2 else 0, standing.seen
            return (1, standing.due) if standing.due <= now else (3, standing.seen)

        resting = asked[::-1][: min(_BETWEEN, len(names) - 1)]
        return min((name for name in names if name not in resting), key=urgency)
