// Bring a notebook's cells to life, and keep each in step with the cells that it uses.

import { CodeCell } from "./code-cell.js";
import { showWaiting } from "./output.js";
import { LivePractice } from "./practice.js";
import { work } from "./work.js";
import { WrittenAnswer } from "./written.js";

const TYPING_PAUSE_MS = 400;

export class Lesson {
  fields = [];

  constructor({ name, cells, written, isHomework }, python) {
    Object.assign(this, { name, isHomework, python, idCell: cells.find(({ field }) => field === "input-student_id") });
    for (const cell of [...cells, ...written].sort((a, b) => a.number - b.number)) {
      const box = cell.field && document.querySelector(`[data-cell="${cell.number}"]`);
      if (box && cell.role === "practice") this.practice = new LivePractice(box, cell, this);
      else if (box) this.fields.push(new (cell.role === "answer" ? WrittenAnswer : CodeCell)(box, cell, this));
    }
    work.addEventListener("change", () => this.follow());
    this.follow();
    this.update(this.code.filter((field) => field.isLive));
  }

  get code() {
    return this.fields.filter((field) => field instanceof CodeCell);
  }

  // As the marking reads it. It is undefined if the page asks for none.
  get studentId() {
    if (!this.idCell) return undefined;
    const lines = work.read(this.name, this.idCell.field)?.source.match(/(?<=^student_id\s*=)[^#\n]*/gm);
    return (lines?.at(-1) ?? "").replace(/^[\s"']+|[\s"']+$/g, "").normalize("NFKC").toLowerCase();
  }

  follow() {
    for (const field of this.code) {
      if (work.read(this.name, this.scratchCell(field.cell).field)) this.scratchAfter(field);
      // Numbers that follow from an input must never outlast it, even if nobody presses Run.
      if (field.cell.role === "input" && field.source !== field.announced) {
        field.announced = field.source;
        for (const { output } of this.following(field.cell).filter(({ lab }) => !lab)) showWaiting(output, this.python);
        clearTimeout(field.pause);
        field.pause = setTimeout(() => field.update().then(() => field.announce()), TYPING_PAUSE_MS);
      }
    }
  }

  // Each cell of code can have one scratch cell, just below it.
  scratchCell({ field, number }) {
    return { role: "scratch", name: field, field: `scratch-${field}`, number: number + 0.5, source: "", blanks: [""] };
  }

  scratchAfter(host) {
    if (host.scratch) return host.scratch;
    const cell = this.scratchCell(host.cell);
    const box = Object.assign(document.createElement("div"), { id: cell.field });
    box.dataset.cell = cell.number;
    host.box.after(box);
    host.scratch = new CodeCell(box, cell, this);
    this.fields.splice(this.fields.indexOf(host) + 1, 0, host.scratch);
    return host.scratch;
  }

  // One at a time, so that a student's own request never waits behind them all.
  async update(fields) {
    for (const field of fields) await field.update();
  }

  // Only an exercise is sure to define the names that it did before.
  following({ number, role }) {
    const mayUse = ({ cell, uses }) => cell.number > number && (uses.includes(number) || role !== "exercise");
    return this.code.filter((field) => field.isLive && mayUse(field));
  }

  changed(cell) {
    // With another input, an answer that was right may be wrong.
    const isInDoubt = (field) => cell.role === "input" && field.cell.number > cell.number && work.passes(field.record?.status);
    this.update([...new Set([...this.following(cell), ...this.code.filter(isInDoubt)])]);
  }

  // An edit may have taken a name away, so it counts even if it is not among `uses`.
  mayBlameAnEdit({ number }, uses) {
    const isSuspect = (cell) => (cell.role === "scratch" ? uses.includes(cell.number) : cell.role === "code" && cell.number < number);
    return Boolean(uses) && this.code.some(({ cell, record }) => record && isSuspect(cell));
  }

  async ask(kind, cell) {
    const usable = this.code.filter(({ record }) => record && !record.stopped);
    const answers = Object.fromEntries(usable.map(({ cell, record }) => [cell.number, record.source]));
    const reply = await this.python.ask({ do: kind, number: cell.number, answers });
    const culprit = reply.stopped && this.code.find((field) => field.cell.number === reply.culprit);
    if (culprit?.record && culprit.record.source === answers[reply.culprit]) {
      culprit.setAside(reply);
      if (culprit.cell !== cell) return this.ask(kind, cell);
    }
    return reply;
  }
}
