// Practice on a page. Its record is stored beside the answers, as the text that Python gives.

import DOMPurify from "dompurify";
import { mountPractice } from "../../../../exercises/revision/static/view.js";
import { button, element } from "./dom.js";
import { clear, showReply, showWaiting } from "./output.js";
import { say } from "./text.js";
import { work } from "./work.js";

export const storedPractice = () => work.read("practice", "record", "practice")?.source ?? null;
const store = (name, source) => work.write("practice", name, { source }, "practice");

export class LivePractice {
  // A lesson keeps its saved questions until the student asks for more, so that it starts no later.
  constructor(box, cell, { name, python }) {
    Object.assign(this, { box, cell, python, isWholePage: name === "practice" });
    const top = document.createElement("div");
    box.prepend(top);
    box.classList.add("ck-has-practice");
    this.start = button(top, say("Answer here, with fresh numbers"), () => this.send({ do: "open" }, true), "ck-main");
    this.output = element(top, "div", "ck-output", { ariaLive: "polite" });
    if (this.isWholePage) this.send({ do: "open" });
  }

  async send(event, hasFocus = false) {
    if (!this.show) showWaiting(this.output, this.python);
    this.start.hidden = !hasFocus;
    let stored;
    // The record is read when the request's turn comes: another tab may add to it until then.
    const reply = await this.python.ask({ toJSON: () => ({ do: "practise", number: this.cell.number, event, stored: (stored = storedPractice()) }) });
    clear(this.output);
    this.start.hidden = Boolean(reply.frame ?? this.frame);
    if (!reply.frame) showReply(this.output, reply);
    if (reply.damaged) {
      store(`damaged-${Date.now()}`, stored);
      showReply(this.output, { problem: say("Your record of practice could not be read, so a new one begins. The old one stays in this browser.") });
    }
    if (reply.store) store("record", reply.store);
    if (!(this.frame = reply.frame ?? this.frame)) return false;
    this.box.classList.add("ck-is-live");
    this.show ??= mountPractice(element(this.box, "div", "ck-stage"), (event) => this.send(event), (html) => DOMPurify.sanitize(html, { ADD_ATTR: ["target"] }));
    this.show(this.frame, hasFocus);
    return Boolean(reply.frame);
  }
}
