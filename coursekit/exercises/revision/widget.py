"""The host of practice in Jupyter: a widget, and the record as a file beside the notebooks."""

import time
import zlib
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from filelock import FileLock

from coursekit.exercises.notation import paragraphs
from coursekit.exercises.revision.sitting import Event, Sitting
from coursekit.language import say
from coursekit.support.files import write_whole

RECORD = ".coursekit-practice.json"  # no handout takes a hidden file
_STATIC = Path(__file__).with_name("static")
_MODULE = """
export default {
  render({ model, el }) {
    const show = mountPractice(el, (event) => model.send(event));
    const update = () => show(model.get("frame"));
    model.on("change:frame", update);
    update();
    return () => model.off("change:frame", update);
  },
};
"""


class PracticeWidget(anywidget.AnyWidget):
    _esm = (_STATIC / "view.js").read_text(encoding="utf-8") + _MODULE
    _css = (_STATIC / "view.css").read_text(encoding="utf-8")

    frame = traitlets.Dict().tag(sync=True)

    def __init__(self, sitting: Sitting, folder: Path) -> None:
        super().__init__()
        self._sitting, self._path, self._turn = sitting, folder / RECORD, 0
        self.handle({"do": "open"})
        self.on_msg(self._hear)

    def _hear(self, widget: Any, event: Event, buffers: Any) -> None:
        try:
            self.handle(event)
        except Exception as error:  # of an instructor's own question; the view waits for a frame
            self._show(self.frame, f"{type(error).__name__}: {error}")

    def handle(self, event: Event) -> None:
        reply: dict[str, Any] = {}
        # Merely running the cell leaves no file behind.
        is_idle = event["do"] == "open" and not self._path.exists()
        try:
            with (
                nullcontext() if is_idle else FileLock(self._path.with_suffix(".lock"), timeout=10)
            ):
                stored = self._path.read_bytes() if self._path.exists() else None
                text = None if stored is None else stored.decode("utf-8-sig", errors="replace")
                reply = self._sitting.answer(event, text, time.time())
                notice = self._set_aside(stored or b"") if reply["damaged"] else ""
                if reply["store"]:
                    write_whole(self._path, reply["store"])
        except OSError as error:
            reply = reply or self._sitting.answer(event, None, time.time())
            notice = say("Your record of practice cannot be kept: {error}", error=error)
        self._show(reply["frame"], notice)

    def _show(self, frame: dict[str, Any], notice: str) -> None:
        self._turn += 1  # so that the view hears of a reply that is the same as the last
        self.frame = frame | {"notice": notice and paragraphs(notice), "turn": self._turn}

    def _set_aside(self, stored: bytes) -> str:
        aside = self._path.with_stem(f"{self._path.stem}-damaged-{zlib.crc32(stored):08x}")
        write_whole(aside, stored)
        return say(
            "Your record of practice could not be read, so a new one begins. "
            "The old one is kept as {path}.",
            path=aside,
        )
