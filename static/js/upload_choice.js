// The files chosen in the upload form, and the lectures that they would make. The server reads their names.
import { element, one, send } from "./dom.js";
import { _ } from "./translation.js";
import { keyOf } from "./tus.js";

export const isCaptions = (file) => /\.(vtt|srt)$/i.test(file.name);
export const NO_CHOICE = { files: [], lectures: [], wholeCaptions: null };

// What went with an unfinished upload, kept for when its file is chosen again: { fields, captionsName }.
const draftKey = (file) => `details of ${keyOf(file)}`;
export const readDraft = (file) => JSON.parse(localStorage.getItem(draftKey(file)));
export const dropDraft = (file) => localStorage.removeItem(draftKey(file));
export function saveDraft({ parts, fields, captions }) {
  localStorage.setItem(draftKey(parts[0]), JSON.stringify({ fields, captionsName: captions?.name }));
}

function savedOn(file) {
  const saved = new Date(file.lastModified);
  return new Date(Date.UTC(saved.getFullYear(), saved.getMonth(), saved.getDate())).toISOString().slice(0, 10);
}

// Resolves to { files, lectures: [{ file, title, date, captions }], wholeCaptions }.
export async function propose(files) {
  const named = new Map(files.map((file) => [file.name.toWellFormed(), file]));
  if (named.size < files.length) {
    throw new Error(_("Some of these files have the same name. Upload them one after another."));
  }
  const response = await send("/proposals", {
    files: [...named].map(([name, file]) => ({ name, saved_on: savedOn(file) })),
    utc_offset_minutes: -new Date().getTimezoneOffset(),
  }).catch((failure) => {
    throw failure.isUnknown ? new Error(_("The server cannot be reached. Choose the files again.")) : failure;
  });
  const proposal = await response.json();
  const lectures = proposal.lectures.map(({ name, title, date, captions }) => {
    const file = named.get(name);
    return { file, title, date, ...readDraft(file)?.fields, captions: named.get(captions) };
  });
  return { files, lectures, wholeCaptions: named.get(proposal.captions_of_whole) };
}

// A row for each lecture. What is typed in it is kept in the lecture.
export function listLectures(form, lectures) {
  const field = (lecture, key, label, properties) => {
    const input = element("input", { value: lecture[key], ariaLabel: label, ...properties });
    input.addEventListener("input", () => (lecture[key] = input.value));
    return element("div", { className: "field" }, input);
  };
  const { maxLength } = form.elements.title;
  const row = (lecture) => {
    const { name } = lecture.file;
    return element(
      "li",
      {},
      field(lecture, "title", _("Title of {name}", { name }), { maxLength }),
      field(lecture, "date", _("Date of {name}", { name }), { type: "date", max: "9999-12-31" }),
      element("p", { className: "soft small" }, withCaptions(name, lecture.captions)),
    );
  };
  one("[data-each]", form).replaceChildren(...lectures.map(row));
}

export const withCaptions = (recording, captions) =>
  captions ? _("{recording}, with captions from {captions}", { recording, captions: captions.name }) : recording;
