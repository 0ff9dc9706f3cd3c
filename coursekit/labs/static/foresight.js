// While a slider rests, draw its two neighbouring values in advance. The next step then shows at
// once, without waiting for Python.

const REST_MS = 40;
const SLOWEST_MS = 250; // a slower lab is not drawn in advance, or it would hold up the student

class Foresight {
  frames = new Map();

  // `getView()` is the view mounted in `stage`, if any. `ask(name, index)` resolves with the
  // lab's `_foresee`, or with {} if the host cannot ask now.
  constructor(stage, getView, ask) {
    Object.assign(this, { stage, getView, ask });
    stage.addEventListener("focusin", () => this.prepareSoon());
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
    const [frames, shown] = [this.frames, this.getView()?.frame];
    const place = [...this.stage.querySelectorAll(".ck-controls input, .ck-controls select")].indexOf(document.activeElement);
    const control = shown?.controls[place];
    if (control?.kind !== "slider" || shown.problem || this.isSlow) return;
    for (const index of [control.index + 1, control.index - 1].filter((i) => i >= 0 && i < control.count)) {
      if (frames !== this.frames) return;
      const { frame, milliseconds } = await this.ask(control.name, index);
      this.isSlow = milliseconds > SLOWEST_MS;
      if (!frame || this.isSlow) return;
      frames.set(`${index} ${control.name}`, frame);
    }
  }
}
