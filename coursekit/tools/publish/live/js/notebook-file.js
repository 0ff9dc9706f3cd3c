// Put the student's work into the lesson's notebook, and take it out of one.

import { say } from "./text.js";

const sourceOf = (cell) => [cell.source ?? ""].flat().join("").replace(/\r\n?/g, "\n");
// Marks one of the lesson's own cells as the student's. Another may just be an older lesson's.
const EDITED = "coursekit_edited";
const isGiven = ({ role }) => role === "code" || role === "lab";

// The page's editors hold neither the call of the checker, nor the lines that choose the language.
function asEdited(source, { check }) {
  const text = source.replace(/^import coursekit\n\ncoursekit\.set_language\("\w+"\)\n\n/, "");
  return check && text.trimEnd().endsWith(check) ? text.trimEnd().slice(0, -check.length).trimEnd() : text;
}

function asSaved(source, { check, opening = "" }) {
  const gap = /^(def|class) /m.test(source) ? "\n\n\n" : "\n\n";
  return check ? asEdited(source, { check }).trimEnd() + gap + check : opening + source;
}

// By id, since the site may have been rebuilt; or by tag, for a cell that was cut and pasted.
function take(unused, { role, name, id, field }) {
  const cells = [...unused];
  const found =
    cells.find((cell) => id && cell.id === id) ??
    cells.find((cell) => cell.metadata?.tags?.includes(`${role}:${name}`) || cell.metadata?.[EDITED] === field) ??
    cells.find((cell) => role === "exercise" && new RegExp(`^exercises\\.check\\(["']?${name}\\b`, "m").test(sourceOf(cell)));
  unused.delete(found);
  return found;
}

// Each answer is {cell, source, attachments}. `leftovers` belong to cells that the lesson no longer has.
export function withAnswers(text, answers, leftovers, practice) {
  const notebook = JSON.parse(text);
  if (practice) notebook.metadata.coursekit_practice = practice;
  const given = [...notebook.cells];
  const newCell = (id, parts) => ({ ...(notebook.nbformat_minor >= 5 && { id }), metadata: {}, ...parts });
  const unused = new Set(given);
  let above;
  for (const { cell, source, attachments } of answers) {
    if (cell.role === "scratch") {
      const parts = { cell_type: "code", metadata: { tags: [`scratch:${cell.name}`] }, source, outputs: [], execution_count: null };
      const place = above ? notebook.cells.indexOf(above) + 1 : notebook.cells.length;
      if (source !== undefined) notebook.cells.splice(place, 0, newCell(`scratch-${Math.floor(cell.number)}`, parts));
      continue;
    }
    // An old notebook's cells have no ids.
    above = take(unused, cell) ?? (cell.id || !isGiven(cell) ? undefined : given[cell.number]);
    if (source === undefined) continue;
    if (!above) {
      leftovers = [...leftovers, { field: cell.field, source, attachments }];
      continue;
    }
    above.source = asSaved(source, cell);
    if (isGiven(cell)) above.metadata[EDITED] = cell.field;
    if (above.outputs) Object.assign(above, { outputs: [], execution_count: null });
    if (Object.keys(attachments).length) above.attachments = attachments;
  }
  leftovers.forEach(({ field, source, attachments }, i) => {
    const heading = say("Your answer to {field}, which this lesson no longer has:", { field });
    const kind = Object.keys(attachments).length ? { cell_type: "markdown", attachments } : { cell_type: "raw" };
    notebook.cells.push(newCell(`leftover-${i}`, { ...kind, source: `${heading}\n\n${source}` }));
  });
  return `${JSON.stringify(notebook, null, 1)}\n`;
}

export const practiceIn = (text) => JSON.parse(text.replace(/^\ufeff/, "")).metadata?.coursekit_practice;

// What the notebook holds for each of these cells, in their order. Throws if this is no notebook.
export function answersIn(text, cells) {
  const unused = new Set(JSON.parse(text.replace(/^\ufeff/, "")).cells.values());
  return cells.flatMap((cell) => {
    const found = take(unused, cell);
    if (!found || (isGiven(cell) && !found.metadata?.[EDITED])) return [];
    return [{ cell, source: asEdited(sourceOf(found), cell), attachments: found.attachments ?? {} }];
  });
}
