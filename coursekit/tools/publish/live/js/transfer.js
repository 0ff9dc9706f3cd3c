// Download the student's work as a notebook, and load it from one.

import { answersIn, practiceIn, withAnswers } from "./notebook-file.js";
import { linksIn } from "./photos.js";
import { storedPractice } from "./practice.js";
import { say } from "./text.js";
import { work } from "./work.js";
import { withLinks } from "./written.js";

const namesOf = (fields) => fields.map(({ cell }) => cell.name ?? cell.source.split("\n")[0]).join(", ");

// What would cost points, if this sheet were handed in now.
async function doubtsAbout({ fields, studentId }) {
  const isBlank = ({ cell, source }) => ["exercise", "answer"].includes(cell.role) && source.trim() === cell.source.trim();
  const photos = await Promise.all(fields.map((field) => work.photosIn(field.lesson.name, field.cell.field, field.source)));
  const lists = [
    [(names) => say("Python cannot run: {names}.", { names }), ({ cell, record }) => cell.role === "input" && record?.status === "wrong"],
    [(names) => say("These parts are blank: {names}.", { names }), isBlank],
    [(names) => say("You answered these before you changed your ID, so for other numbers: {names}.", { names }), (field) => field.isForAnotherId],
    [(names) => say("You changed the sheet’s own code, so your numbers may not be those that are marked: {names}", { names }), ({ cell, record }) => record && cell.role === "code"],
    [(names) => say("A photograph is missing from: {names}.", { names }), ({ source }, i) => linksIn(source).some(({ name }) => !photos[i][name])],
  ];
  const doubts = lists.filter(([, applies]) => fields.some(applies)).map(([sentence, applies]) => sentence(namesOf(fields.filter(applies))));
  return studentId === "" ? [say("You have not typed your ID."), ...doubts] : doubts;
}

// The notebook with the student's work in it, or null if they choose to go back to the page.
export async function filledIn(text, lesson, leftovers) {
  const doubts = lesson.isHomework ? await doubtsAbout(lesson) : [];
  const id = lesson.studentId ? [say("Your ID is “{id}”.", { id: lesson.studentId })] : [];
  if (doubts.length && !confirm([...id, ...doubts, say("Download anyway?")].join("\n\n"))) return null;
  const answers = lesson.fields.map(({ cell, record }) => ({ cell, field: cell.field, source: record?.source }));
  const withPhotos = async (answer) => ({ ...answer, attachments: await work.photosIn(lesson.name, answer.field, answer.source ?? "") });
  const [kept, left] = await Promise.all([answers, leftovers].map((list) => Promise.all(list.map(withPhotos))));
  const notebook = withAnswers(text, kept, left, lesson.practice?.isWholePage && storedPractice());
  for (const { field, source } of [...kept, ...left]) work.markDownloaded(lesson.name, field, source);
  return notebook;
}

// Resolves with a sentence on what was done.
export async function load(file, lesson) {
  const cells = lesson.fields.flatMap(({ cell }) => ({ scratch: [], answer: [cell] })[cell.role] ?? [cell, lesson.scratchCell(cell)]);
  let found, record;
  try {
    const text = await file.text();
    [found, record] = [answersIn(text, cells), practiceIn(text)];
  } catch {
    return say("{name} is not a notebook. Choose a file that ends in .ipynb.", file);
  }
  if (record && lesson.practice?.isWholePage) {
    return (await lesson.practice.send({ do: "load", record })) ? say("The record in this file has been added to yours.") : say("Nothing was loaded.");
  }
  if (!found.length) return say("{name} has none of this page’s exercises. Open its own lesson, and load it there.", file);
  const fresh = [];
  for (const { cell, source, attachments } of found) {
    const [text, record] = [withLinks(source, attachments), work.read(lesson.name, cell.field)];
    // A blank exercise in the file never wipes an answer on the page.
    if ([...cell.blanks, ""].some((blank) => blank.trim() === text.trim())) continue;
    const photos = await work.photosIn(lesson.name, cell.field, text);
    const hasPhotos = Object.keys(attachments).every((name) => JSON.stringify(attachments[name]) === JSON.stringify(photos[name]));
    if (text.trim() !== record?.source.trim() || !hasPhotos) fresh.push({ cell, text, attachments, record });
  }
  const names = namesOf(fresh.filter(({ record }) => record));
  if (names && !confirm(say("The notebook has other answers to: {names}. Replace the ones on this page?", { names }))) {
    return say("Nothing was loaded.");
  }
  const loaded = [];
  for (const { cell, text, attachments } of fresh) {
    const host = lesson.fields.find((field) => field.cell.field === (cell.role === "scratch" ? cell.name : cell.field));
    const field = cell.role === "scratch" ? lesson.scratchAfter(host) : host;
    await (cell.role === "answer" ? field.take(text, attachments) : field.keep(text));
    work.markDownloaded(lesson.name, cell.field, text);
    loaded.push(field);
  }
  for (const field of loaded) field.run?.();
  return say("Answers loaded: {count}. Anything else that you changed in the notebook stays in the file.", { count: fresh.length });
}
