// Presents the open notebook in place: there is no second copy, and no cell is moved.
import { NotesWindow } from "./notes.js";
import { say } from "./words.js";

// All of JupyterLab's shortcuts that work on a slide. The rest could delete or split a cell unseen.
const HARMLESS = /^(codemirror|completer|tooltip):|^(editmenu|notebook):(undo|redo)$|^docmanager:save$/;
const KEEPS_SPACE = "button, select, summary, textarea, input:not([type=range])";
const KEEPS_OTHER_KEYS = "canvas, input, select, textarea";

// A step is what one key press shows. A slide is a step and the fragments after it.
function stepsOf(notebook) {
  const steps = [];
  for (const cell of notebook.widgets) {
    const type = cell.model.getMetadata("slideshow")?.slide_type ?? "-";
    const last = steps.at(-1);
    if (type === "skip" || (type === "notes" && !last)) continue;
    if (!last || type.endsWith("slide")) {
      steps.push({ cells: [cell], slide: { cells: [], notes: [], number: (last?.slide.number ?? 0) + 1 } });
    } else if (type === "fragment") steps.push({ cells: [...last.cells, cell], slide: last.slide });
    else if (type !== "notes") last.cells.push(cell);
    steps.at(-1).slide[type === "notes" ? "notes" : "cells"].push(cell);
  }
  return steps;
}

// Run All leaves the last cell selected, and a class then wants the first slide.
function startingStep(steps, { widgets, activeCellIndex }) {
  if (activeCellIndex === widgets.length - 1) return 0;
  const reached = (step) => widgets.indexOf(step.slide.cells[0]) <= activeCellIndex;
  const slide = steps.findLast(reached)?.slide;
  return Math.max(0, steps.findIndex((step) => step.slide === slide));
}

// A lesson has the number of its file. Only the screen changes: updates and translations go by the cell's text.
function showNumber({ widgets }, path, signal) {
  const number = path.match(/(?:^|\/)(\d\d[a-z]?)_[^/]*$/)?.[1];
  const written = ({ model }) => model.type === "markdown" && model.sharedModel.source.match(/^# (\d\d[a-z]?) · /m)?.[1];
  const title = widgets.find(written);
  if (!number || !title) return;
  const show = (shown) => {
    const text = [...(title.node.querySelector("h1")?.childNodes ?? [])].find((node) => node.data);
    if (text && shown) text.data = text.data.replace(/^\d\d[a-z]?(?= · )/, shown);
  };
  const rendering = new MutationObserver(() => show(number));
  rendering.observe(title.node, { childList: true, subtree: true });
  show(number);
  signal.addEventListener("abort", () => (rendering.disconnect(), show(written(title))));
}

// An attribute of the object itself hides its class's method, until it is deleted.
function override(object, name, replacement, signal) {
  const original = object[name].bind(object);
  object[name] = (...values) => replacement(original, ...values);
  signal.addEventListener("abort", () => delete object[name]);
}

export class Slideshow {
  #stop = new AbortController();

  constructor(notebook, path, commands, execute) {
    Object.assign(this, { notebook, commands, execute, stage: notebook.node, steps: stepsOf(notebook) });
    if (!this.steps.length) return;
    const { signal } = this.#stop;
    this.began = Date.now();
    this.windowingMode = notebook.notebookConfig.windowingMode;
    this.setWindowing("none"); // or JupyterLab would not draw the cells that it thinks far away
    this.stage.classList.add("ck-slides", "reveal"); // the labs look for the second
    this.stage.tabIndex = -1;
    this.addBar();
    showNumber(notebook, path, signal);

    override(commands, "isEnabled", (usual, id, values) => HARMLESS.test(id) && usual(id, values), signal);
    override(commands, "processKeydownEvent", (usual, event) => {
      if (event.target.closest(".cm-editor") || event.ctrlKey || event.metaKey) usual(event);
    }, signal);
    window.addEventListener("keydown", (event) => this.onKey(event), { capture: true, signal });
    window.addEventListener("resize", () => this.fit(), { signal });
    window.addEventListener("pagehide", () => this.notes?.close(), { signal });
    this.fit();
    this.fillScreen();
    this.show(startingStep(this.steps, notebook));
  }

  setWindowing(windowingMode) {
    this.notebook.notebookConfig = { ...this.notebook.notebookConfig, windowingMode };
  }

  addBar() {
    this.bar = document.body.appendChild(document.createElement("nav"));
    this.bar.className = "ck-slide-bar";
    for (const [text, title, action] of [
      ["✕", say("Back to the notebook (Escape)"), () => this.leave()],
      [say("Notes"), say("Speaker notes (S)"), () => this.openNotes()],
      ["‹", say("Back (Page Up)"), () => this.show(this.at - 1)],
      ["›", say("Next (Page Down)"), () => this.show(this.at + 1)],
    ]) {
      const button = { textContent: text, title, ariaLabel: title, onclick: action };
      this.bar.append(Object.assign(document.createElement("button"), button));
    }
    this.counter = this.bar.appendChild(document.createElement("output"));
  }

  fit() {
    this.stage.style.setProperty("--ck-scale", Math.min(innerWidth / 1280, innerHeight / 720));
  }

  fillScreen() {
    document.documentElement.requestFullscreen?.().catch(() => {});
    navigator.keyboard?.lock(["Escape"]).catch(() => {}); // so that leaving a cell keeps the screen
  }

  show(index) {
    const { notebook, steps } = this;
    this.at = Math.max(0, Math.min(index, steps.length - 1));
    const { cells, slide } = steps[this.at];
    for (const cell of notebook.widgets) {
      // A fragment to come keeps its room, so that nothing jumps when it appears.
      cell.node.dataset.ck = cells.includes(cell) ? "on" : slide.cells.includes(cell) ? "later" : "off";
    }
    for (const cell of [...slide.cells, ...slide.notes]) if (cell.rendered === false) cell.rendered = true;
    notebook.mode = "command";
    this.stage.focus();
    notebook.viewportNode.scrollTop = 0;
    this.counter.textContent = `${slide.number} / ${steps.at(-1).slide.number}`;
    this.notes?.show(steps, this.at);
  }

  openNotes() {
    this.notes?.close();
    this.notes = NotesWindow.open(this.began, (event) => this.onKey(event));
    if (!this.notes) alert(say("The browser blocked the window of notes. Allow pop-ups for this page."));
    this.show(this.at);
  }

  onKey(event) {
    if (document.querySelector(".jp-Dialog") || event.isComposing) return;
    const cell = event.target.closest(".cm-editor") &&
      this.steps[this.at].cells.find(({ node }) => node.contains(event.target));
    const action = { PageDown: () => this.show(this.at + 1), PageUp: () => this.show(this.at - 1) }[event.key] ??
      (cell ? this.whileTyping(event, cell) : this.whileShowing(event));
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    action();
  }

  whileTyping({ key, ctrlKey, metaKey, shiftKey, altKey }, cell) {
    if (key === "Enter" && (ctrlKey || metaKey || shiftKey)) return () => this.run(cell);
    if (this.stage.querySelector(".jp-mod-completer-active")) return;
    if (key === "Escape") return () => this.show(this.at);
    // An arrow off the cell's edge would select a cell that is not on the slide.
    const edge = { ArrowUp: 0, ArrowDown: cell.editor.lineCount - 1 }[key];
    if (!shiftKey && !altKey && cell.editor.getCursorPosition().line === edge) return () => {};
  }

  whileShowing({ key, target, ctrlKey, metaKey, shiftKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return;
    const inControl = target.matches(KEEPS_OTHER_KEYS);
    if (key === "Escape") return inControl ? () => this.show(this.at) : () => this.leave();
    if (key === " " ? target.matches(KEEPS_SPACE) : inControl) return;
    const { at, steps } = this;
    const step = { " ": shiftKey ? at - 1 : at + 1, ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: steps.length }[key];
    if (step !== undefined) return () => this.show(step);
    if (/^[st]$/i.test(key)) return () => this.openNotes();
    if (/^f$/i.test(key)) return () => this.fillScreen();
  }

  async run(cell) {
    if (cell.model.type !== "code") return this.show(this.at);
    await this.execute(cell);
    const { viewportNode } = this.notebook; // the verdict may lie below the slide's edge
    const below = cell.node.getBoundingClientRect().bottom - viewportNode.getBoundingClientRect().bottom;
    if (below > 0) viewportNode.scrollBy(0, below / this.stage.style.getPropertyValue("--ck-scale") + 20);
  }

  leave() {
    const { notebook } = this;
    this.#stop.abort();
    this.commands.notifyCommandChanged(); // or a toolbar button could stay grey
    this.notes?.close();
    this.bar.remove();
    for (const cell of notebook.widgets) delete cell.node.dataset.ck;
    this.stage.classList.remove("ck-slides", "reveal");
    this.setWindowing(this.windowingMode);
    if (document.fullscreenElement) document.exitFullscreen();
    notebook.activeCellIndex = notebook.widgets.indexOf(this.steps[this.at].slide.cells[0]);
    notebook.activate();
    notebook.scrollToItem(notebook.activeCellIndex, "start").catch(() => {});
  }
}
