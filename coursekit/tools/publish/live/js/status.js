// A note in the corner of the window: Python is loading, is busy, or has failed.

import { button, element } from "./dom.js";
import { say } from "./text.js";

const BUSY_AFTER_MS = 1500;
const READY_FOR_MS = 2000;

// Returns the corner, where other notes may go too.
export function showStatus(python) {
  const corner = element(document.body, "div", "ck-corner");
  const note = element(corner, "div", "ck-status", { role: "status" });
  const text = element(note, "span");
  const bar = element(note, "progress", "", { max: 1, ariaLabel: say("Starting Python…") });
  const stop = button(note, say("Stop"), () => python.stop());
  const retry = button(note, say("Try again"), () => python.start());
  const close = button(note, say("Close"), () => (note.hidden = true));
  const show = (words, ...parts) => {
    if (text.textContent !== words) text.textContent = words;
    note.hidden = false;
    note.classList.toggle("ck-passing", parts.every((part) => part === bar));
    for (const part of [bar, stop, retry, close]) part.hidden = !parts.includes(part);
  };
  let busy, greeting;
  const update = () => {
    const before = document.body.dataset.python;
    if (before !== python.state) document.body.dataset.python = python.state;
    clearTimeout(busy);
    if (python.state !== "ready") clearTimeout(greeting);
    if (python.state === "loading") {
      bar.value = python.progress;
      show(say("Starting Python…"), bar);
    } else if (python.state === "failed") {
      show(say("Python could not start, so the labs are pictures. {reason}", python), retry, close);
    } else {
      if (before !== "ready") {
        show(say("Python is ready."));
        greeting = setTimeout(() => (note.hidden = stop.hidden), READY_FOR_MS);
      } else if (!stop.hidden) note.hidden = stop.hidden = true;
      if (python.running) busy = setTimeout(() => show(say("Python is running…"), stop), BUSY_AFTER_MS);
    }
  };
  python.addEventListener("change", update);
  update();
  return corner;
}
