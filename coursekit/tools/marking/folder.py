"""The marking folder. nbgrader takes it for a course with one assignment."""

from dataclasses import dataclass
from pathlib import Path

from coursekit.tools.marking.roster import file_name
from coursekit.tools.marking.sheet import Sheet, read_sheet


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def private(self) -> Path:
        return self.root / "private"

    @property
    def handout(self) -> Path:
        return self.root / "handout"

    @property
    def chosen(self) -> Path:
        """A notebook put here as ID.ipynb is marked in place of what that student handed in."""
        return self.root / "chosen"

    @property
    def database(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def backups(self) -> Path:
        return self.root / "backups"

    def feedback(self, id_: str) -> Path:
        return self.root / "feedback" / f"{file_name(id_)}.html"

    def result(self, key: str) -> Path:
        return self.root / "autograded" / key / "result.json"

    def form(self, key: str, sheet: Sheet) -> Path:
        return self.root / "autograded" / key / sheet.name / sheet.path.name

    def sheet(self) -> Sheet:
        sources = list(self.private.glob("*.ipynb"))
        if len(sources) != 1:
            raise ValueError(
                f"{self.root} is not a marking folder. Name the folder that "
                "`assign` made, which has one notebook in its folder private."
            )
        return read_sheet(sources[0])
