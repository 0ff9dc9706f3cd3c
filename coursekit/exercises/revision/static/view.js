// Practice, under either host. Python writes each part's HTML, and hears what the student does.

// Returns a function that shows a frame. Each event that is sent must be answered by one.
export function mountPractice(parent, send, clean = (html) => html) {
  const form = parent.appendChild(Object.assign(document.createElement("form"), { className: "ck-practice" }));
  form.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes Enter and the digits
  const parts = {};
  for (const name of ["notice", "menu", "question", "reply", "buttons", "ideas"]) {
    parts[name] = form.appendChild(Object.assign(document.createElement("div"), { className: `ck-practice-${name}` }));
  }
  parts.notice.role = "alert";
  parts.reply.setAttribute("aria-live", "polite");
  const shown = {};
  let waitingFor = null;

  const tell = (event) => {
    [waitingFor, form.ariaBusy] = [event.do, true];
    send(event);
  };
  form.onchange = ({ target }) => target.matches("select") && tell({ do: "reach", lesson: target.value });
  form.onsubmit = (event) => {
    event.preventDefault();
    const { value, dataset } = event.submitter;
    if (waitingFor || (dataset.confirm && !confirm(dataset.confirm))) return;
    tell({ do: value, typed: new FormData(form).getAll("typed") });
  };
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.repeat) return event.preventDefault();
    if (!event.target.matches("input")) return;
    event.preventDefault();
    const empty = [...form.querySelectorAll(".ck-box input")].find((box) => !box.value.trim());
    if (empty && event.target.value.trim()) empty.focus();
    else parts.buttons.querySelector("button").click();
  };

  function moveFocus(isOver) {
    const [asked, box] = [form.querySelector(".ck-asked"), form.querySelector("input:checked") ?? form.querySelector("input")];
    // On a phone the keyboard would cover what there is to read.
    const isTouch = matchMedia("(pointer: coarse)").matches;
    if (waitingFor === "check" || waitingFor === "solve") {
      if (isOver) parts.buttons.querySelector("button").focus({ preventScroll: true });
      else if (!isTouch && !parts.question.contains(document.activeElement)) box.focus({ preventScroll: true });
      for (const part of [parts.buttons, parts.reply]) part.scrollIntoView({ block: "nearest", behavior: "instant" });
    } else if (asked && waitingFor !== "reach") {
      (isTouch ? asked : box).focus({ preventScroll: true });
      for (const part of [parts.buttons, asked]) part.scrollIntoView({ block: "nearest", behavior: "instant" });
    }
  }

  return (frame, hasFocus = false) => {
    const [wasOpen, wasOnMenu] = [parts.ideas.querySelector("[open]"), parts.menu.contains(document.activeElement)];
    // A part that has not changed keeps what was typed in it. The same reply is announced again.
    for (const [name, part] of Object.entries(parts)) {
      if (shown[name] !== frame[name] || name === "reply") part.innerHTML = clean((shown[name] = frame[name]) ?? "");
    }
    if (wasOpen) parts.ideas.querySelector("details")?.setAttribute("open", "");
    if (wasOnMenu) parts.menu.querySelector("select").focus();
    for (const table of form.querySelectorAll("table")) if (table.scrollWidth > table.clientWidth) table.tabIndex = 0; // for the arrow keys
    const isOver = Boolean(parts.buttons.querySelector("[value=next]"));
    for (const box of form.querySelectorAll("input")) box.disabled = isOver;
    const [asked, answers] = parts.question.children;
    answers?.setAttribute("aria-labelledby", (asked.id ||= `ck-asked-${Math.random().toString(36).slice(2)}`));
    if (waitingFor || hasFocus) moveFocus(isOver);
    [waitingFor, form.ariaBusy] = [null, false];
  };
}
