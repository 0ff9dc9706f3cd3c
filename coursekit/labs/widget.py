"""The host of a lab in Jupyter: a widget that carries gestures to Python, and frames back."""

import json
from collections.abc import Mapping
from typing import Any

import anywidget
import traitlets
from IPython import get_ipython

from coursekit.labs.frame import view_script, view_style
from coursekit.labs.lab import Lab

_MODULE = """
export default {
  render({ model, el }) {
    const asked = new Map();
    const foresight = new Foresight(el, () => view, (target, index) => new Promise((resolve) => {
      const id = Math.random(); // another view of this lab hears the reply too
      asked.set(id, resolve);
      model.send({ id, target, index });
    }));
    const hear = ({ id, foreseen }) => {
      asked.get(id)?.(JSON.parse(foreseen));
      asked.delete(id);
    };
    let shownEarly = 0;
    const view = mountLab(el, (events) => {
      const foreseen = foresight.take(events);
      model.send({ events });
      if (!foreseen) return;
      shownEarly += 1;
      view.show(foreseen);
    });
    const show = () => {
      // A frame that was shown early must not pass for the answer to a later gesture.
      if (shownEarly && (--shownEarly || view.outbox.busy)) return;
      foresight.forget();
      if (model.get("frame")) view.show(JSON.parse(model.get("frame")));
      if (!view.outbox.busy) foresight.prepareSoon();
    };
    model.on("change:frame", show);
    model.on("msg:custom", hear);
    show();
    return () => {
      model.off("change:frame", show);
      model.off("msg:custom", hear);
      foresight.forget();
      view.destroy();
    };
  },
};
"""

# Running a cell again closes the lab that it showed before.
_shown: dict[tuple[str | None, str], Lab] = {}


def _running_cell() -> str | None:
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent().get("metadata", {}).get("cellId") if kernel else None


class LabWidget(anywidget.AnyWidget):
    _esm = view_script() + _MODULE
    _css = view_style()

    # As one string, or ipywidgets would walk every coordinate at both ends.
    frame = traitlets.Unicode().tag(sync=True)

    def __init__(self, lab: Lab) -> None:
        super().__init__(frame=json.dumps(lab.frame))
        self._lab, self._key = lab, (_running_cell(), lab.title)
        if self._key in _shown:
            _shown[self._key].close()
        _shown[self._key] = lab
        self.on_msg(self._on_message)

    def show(self, frame: Mapping[str, Any]) -> None:
        self.frame = json.dumps(frame)

    def release(self) -> None:
        del _shown[self._key]
        self.layout.close()
        self.close()

    def _on_message(self, widget: Any, content: Mapping[str, Any], buffers: Any) -> None:
        if "events" in content:
            self._lab.handle(*content["events"])
        else:
            foreseen = self._lab._foresee(content["target"], content["index"])
            self.send({"id": content["id"], "foreseen": json.dumps(foreseen)})
