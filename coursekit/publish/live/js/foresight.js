// While a slider rests, draw its two neighbouring values in advance. The next step then shows at
// once, without waiting for Python.

const REST_MS = 40;
const SLOWEST_MS = 250; // a slower lab is not drawn in advance, or it would hold up the student

export class Foresight {
  frames = new Map();

  // `lab` is a LiveLab.
  constructor(lab) {
    this.lab = lab;
    lab.stage.addEventListener("focusin", () => this.prepareSoon());
  }

  forget() {
    clearTimeout(this.timer);
    this.frames = new Map();
  }

  // The frame that these events lead to, if it is known. After them, no other one is valid.
  take(events) {
    const [{ type, target, index }, second] = events;
    const frame = type === "set" && !second && this.frames.get(`${index} ${target}`);
    this.forget();
    return frame;
  }

  prepareSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.prepare(), REST_MS);
  }

  async prepare() {
    const { frames, lab } = this;
    const place = [...lab.stage.querySelectorAll(".ck-controls input, .ck-controls select")].indexOf(document.activeElement);
    const control = lab.view?.frame.controls[place];
    if (control?.kind !== "slider" || lab.view.frame.problem || this.isSlow) return;
    await lab.turn;
    for (const index of [control.index + 1, control.index - 1].filter((i) => i >= 0 && i < control.count)) {
      if (frames !== this.frames || lab.unanswered) return;
      const { frame, milliseconds } = await lab.python.ask({ do: "foresee", number: lab.cell.number, target: control.name, index });
      this.isSlow = milliseconds > SLOWEST_MS;
      if (!frame || this.isSlow) return;
      frames.set(`${index} ${control.name}`, frame);
    }
  }
}
