// The presenter's own window: this slide's notes, a timer, and what the next key will show.
import { say } from "./words.js";

const PAGE = `
  <header><output class="ck-place"></output>
    <button class="ck-timer"></button><output class="ck-planned"></output></header>
  <main class="jp-RenderedHTMLCommon"></main>
  <aside><h2></h2><div class="ck-next" inert></div></aside>`;

// The 3 of "Speaker notes (3 min).", in any language.
const minutesOf = (note) => Number(note.model.sharedModel.source.match(/^\*\*[^*(（]+[(（](\d+)/)?.[1] ?? 0);

const withText = (tag, className, textContent) =>
  Object.assign(document.createElement(tag), { className, textContent });

// The theme's sheet imports its colours from another.
const rulesOf = (sheet) =>
  [...sheet.cssRules].map((rule) => (rule.styleSheet ? rulesOf(rule.styleSheet) : rule.cssText)).join("\n");

// A hidden editor or lab has drawn nothing yet, so its text or its saved picture stands in.
function likeness(cell) {
  const copy = cell.node.cloneNode(true);
  copy.dataset.ck = "on";
  copy.querySelector(".cm-editor")?.replaceWith(withText("pre", "ck-code", cell.model.sharedModel.source));
  const picture = cell.model.outputs?.toJSON().findLast(({ data }) => data?.["image/png"])?.data["image/png"];
  const lab = copy.querySelector(".ck-lab");
  if (lab && picture) {
    const frame = withText("div", "jp-RenderedImage", "");
    frame.appendChild(new Image()).src = `data:image/png;base64,${picture}`;
    lab.replaceWith(frame);
  }
  return copy;
}

export class NotesWindow {
  static open(began, onKey) {
    const view = window.open("", "_blank", "popup,width=1100,height=560");
    return view && new NotesWindow(view, began, onKey);
  }

  constructor(view, began, onKey) {
    Object.assign(this, { view, page: view.document });
    this.page.write("<!doctype html><body class='ck-notes jp-ThemedContainer'>");
    this.page.close();
    this.page.head.append(withText("style", "", [...document.styleSheets].map(rulesOf).join("\n")));
    Object.assign(this.page.body.dataset, document.body.dataset); // the theme
    this.page.body.innerHTML = PAGE;
    this.page.title = say("Speaker notes");
    this.part("aside h2").textContent = say("Next");
    view.addEventListener("keydown", onKey);

    const timer = this.part(".ck-timer");
    timer.title = say("Start the timer again");
    const tick = () => (timer.textContent = new Date(Date.now() - began).toISOString().slice(12, 19));
    timer.onclick = () => ((began = Date.now()), tick(), timer.blur());
    view.setInterval(tick, 500);
    tick();
  }

  part(selector) {
    return this.page.querySelector(selector);
  }

  show(steps, at) {
    if (this.view.closed) return;
    const { slide } = steps[at];
    const notesSoFar = new Set(steps.slice(0, at + 1).flatMap((step) => step.slide.notes));
    const planned = [...notesSoFar].reduce((sum, note) => sum + minutesOf(note), 0);
    const place = { number: slide.number, total: steps.at(-1).slide.number };
    this.part(".ck-place").textContent = say("Slide {number} of {total}", place);
    this.part(".ck-planned").textContent = planned ? say("planned to end at {planned} min", { planned }) : "";
    this.part("main").innerHTML = slide.notes.map((note) => note.renderer?.node.innerHTML ?? "").join("");

    const viewport = withText("div", "jp-WindowedPanel-viewport", "");
    viewport.append(...(steps[at + 1]?.cells.map(likeness) ?? [withText("p", "", say("The end."))]));
    const next = withText("div", "jp-Notebook ck-slides", "");
    next.append(viewport);
    this.part(".ck-next").replaceChildren(next);
  }

  close() {
    this.view.close();
  }
}
