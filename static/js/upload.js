// The upload form: a recording, its consecutive files, or a lecture for each file, with or without captions.
import { element, one, showProblem } from "./dom.js";
import { showSaved } from "./forms.js";
import { _, ngettext } from "./translation.js";
import { forget, giveUp, keyOf, owner, wasBegun } from "./tus.js";
import { refusal, totalSize } from "./upload_checks.js";
import * as choosing from "./upload_choice.js";
import { makeRecording, sendParts } from "./upload_sending.js";

const form = one("#upload");
const picker = one("[type=file]", form);
const cancelButton = one("[data-cancel]", form);
const chosenLine = one("[data-chosen]", form);
const hintLine = one("[data-hint]", form);
const doneList = one("[data-done]", form);
const question = one("[data-several]", form); // null where the form adds a view to a lecture
const EMPTY = { chosen: chosenLine.textContent, hint: hintLine.textContent };

let choice = choosing.NO_CHOICE;
let lastChoice = Promise.resolve(); // settles when the files that were last chosen are in the form
let transfer = null; // aborts the upload that is under way

const inUnits = (bytes) => (bytes >= 1e9 ? `${(bytes / 1e9).toFixed(2)} GB` : `${Math.ceil(bytes / 1e6)} MB`);
const names = (files, between = ", ") => files.map((file) => file.name).join(between);
const chosenParts = () => choice.lectures.map((lecture) => lecture.file);
const isEach = () => form.elements.several?.value === "each";
const isUndecided = () => Boolean(question) && choice.lectures.length > 1 && !form.elements.several.value;

// The recordings that the form would send: { parts, captions, fields }.
function recordings() {
  const { several: _answer, ...fields } = Object.fromEntries(new FormData(form));
  if (isEach()) {
    return choice.lectures.map(({ file, captions, title, date }) => {
      return { parts: [file], captions, fields: { ...fields, title, date } };
    });
  }
  return choice.lectures.length ? [{ parts: chosenParts(), captions: choice.wholeCaptions, fields }] : [];
}

function describeChoice() {
  const parts = chosenParts();
  const size = inUnits(totalSize(parts));
  if (!choice.files.length) return EMPTY.chosen;
  if (!parts.length) return _("Now add the recording that goes with {captions}", { captions: names(choice.files) });
  if (isEach() || isUndecided()) {
    return `${ngettext("{count} recording", "{count} recordings", parts.length)} (${size})`;
  }
  return choosing.withCaptions(`${names(parts, " → ")} (${size})`, choice.wholeCaptions);
}

function hint() {
  const parts = chosenParts();
  if (!parts.length) return EMPTY.hint;
  if (isUndecided()) return names(parts);
  const notes = [];
  const used = recordings().flatMap((recording) => [...recording.parts, recording.captions]);
  const unused = choice.files.filter((file) => !used.includes(file));
  if (parts.length > 1 && !isEach()) notes.push(_("These files are joined in this order, as one recording."));
  if (unused.length) notes.push(_("Left out: {names}.", { names: names(unused) }));
  if (!transfer && parts.some(wasBegun)) notes.push(_("The upload goes on from where it stopped."));
  for (const recording of recordings().filter(({ captions }) => !captions)) {
    const name = choosing.readDraft(recording.parts[0])?.captionsName;
    if (name) notes.push(_("Add {name} again, to use its captions.", { name }));
  }
  return notes.join(" ") || EMPTY.hint;
}

function showQuestion() {
  question.hidden = question.disabled = choice.lectures.length < 2;
  choosing.listLectures(form, isEach() ? choice.lectures : []);
  for (const field of [form.elements.title, form.elements.date]) {
    field.closest("label").hidden = field.disabled = isEach() || isUndecided();
  }
}

function show() {
  if (question) showQuestion();
  chosenLine.textContent = describeChoice();
  hintLine.textContent = hint();
  one(".details", form).hidden = !choice.lectures.length || Boolean(transfer);
  one(".sending", form).hidden = !transfer;
  picker.disabled = Boolean(transfer);
  form.toggleAttribute("data-unsaved", choice.files.length > 0);
}

function clear() {
  chosenParts().forEach(choosing.dropDraft);
  [choice, transfer] = [choosing.NO_CHOICE, null];
  form.reset();
  show();
}

// Captions that come by themselves go with the recordings at hand, and the other way round.
function withEarlierFiles(dropped) {
  const isNamedAlike = (file) => dropped.some((other) => other.name === file.name);
  const earlier = choice.files.filter((file) => !isNamedAlike(file));
  const parts = chosenParts();
  if (dropped.every(choosing.isCaptions)) return [...(parts.length === 1 ? parts : earlier), ...dropped];
  const isSameRecording = !parts.length || dropped.some((file) => keyOf(file) === keyOf(parts[0]));
  const keepsCaptions = isSameRecording && !dropped.some(choosing.isCaptions);
  return keepsCaptions ? [...earlier.filter(choosing.isCaptions), ...dropped] : dropped;
}

function choose(dropped) {
  lastChoice = lastChoice.then(() => take(dropped));
  return lastChoice;
}

async function take(dropped) {
  if (transfer || !dropped.length) return;
  try {
    const proposed = await choosing.propose(withEarlierFiles(dropped));
    // Several files may be a lecture each, so they are checked once that is known.
    const problem = proposed.lectures.length === 1 && (await refusal([proposed.lectures[0].file], form.dataset));
    if (transfer) return;
    showProblem(form, problem || "");
    if (!problem) adopt(proposed);
  } catch (failure) {
    showProblem(form, failure.message);
  }
}

function adopt(proposed) {
  const typed = new Map(choice.lectures.map(({ file, title, date }) => [keyOf(file), { title, date }]));
  choice = proposed;
  const isNew = choice.lectures.length !== typed.size || chosenParts().some((file) => !typed.has(keyOf(file)));
  for (const lecture of choice.lectures) Object.assign(lecture, typed.get(keyOf(lecture.file)));
  if (question && isNew && choice.lectures.length) prefill(form.elements, choice.lectures[0]);
  show();
}

function prefill(fields, lecture) {
  for (const answer of fields.several) answer.checked = false;
  for (const name of ["title", "date", "course"]) fields[name].value = lecture[name] ?? fields[name].value;
  setTimeout(() => (isUndecided() ? fields.several[0].focus() : fields.title.select()));
}

function showProgress(sent, total, isWaiting) {
  one("[data-state]", form).textContent = isWaiting ? _("Waiting for the connection") : _("Uploading");
  if (isWaiting) return;
  one("progress", form).value = sent / (total || 1);
  one("[data-sent]", form).textContent = _("{sent} of {total}", { sent: inUnits(sent), total: inUnits(total) });
}

// Resolves to what `makeRecording` gives.
async function sendRecording(recording, sentBefore, total) {
  const problem = await refusal(recording.parts, form.dataset);
  if (problem) throw new Error(problem);
  const onProgress = (sent, isWaiting) => showProgress(sentBefore + sent, total, isWaiting);
  const ids = await sendParts(recording, onProgress, transfer.signal);
  cancelButton.disabled = true; // too late to take it back
  const made = await makeRecording(form.action, recording, ids).finally(() => (cancelButton.disabled = false));
  const sent = [...recording.parts, recording.captions];
  recording.parts.forEach(forget);
  choosing.dropDraft(recording.parts[0]);
  choice = {
    ...choice,
    files: choice.files.filter((file) => !sent.includes(file)),
    lectures: choice.lectures.filter(({ file }) => !sent.includes(file)),
  };
  return made;
}

function showDone({ parts, fields }, { url, captionsProblem }) {
  const line = element("p", {}, _("“{title}” is uploaded.", { title: fields.title || parts[0].name }));
  const comfort = owner ? _("Its owner can add captions to it.") : _("You can add captions to it later.");
  if (captionsProblem) line.append(" ", element("span", { className: "failure" }, captionsProblem), " ", comfort);
  if (!owner) line.append(" ", element("a", { href: url }, _("Open it")));
  doneList.append(line);
  doneList.hidden = false;
}

// A recording that fails stays in the form, and does not hold up the others.
async function sendAll(all) {
  const total = totalSize(all.flatMap(({ parts }) => parts));
  const [made, problems] = [[], new Set()];
  let sentBefore = 0;
  for (const recording of all) {
    try {
      transfer.signal.throwIfAborted();
      made.push(await sendRecording(recording, sentBefore, total));
      showDone(recording, made.at(-1));
    } catch (failure) {
      if (transfer.signal.aborted) break;
      problems.add(failure.message);
    }
    sentBefore += totalSize(recording.parts);
  }
  transfer = null;
  showProblem(form, [...problems].join(" "));
  if (choice.lectures.length) return;
  clear();
  if (owner || made.some(({ captionsProblem }) => captionsProblem)) return;
  if (made.length > 1) location.reload();
  else if (made[0].url === location.pathname) showSaved(form);
  else location.assign(made[0].url);
}

picker.addEventListener("change", async () => {
  const picked = [...picker.files];
  picker.value = ""; // so that choosing the same file again counts
  await choose(picked);
});
question?.addEventListener("change", show);
cancelButton.addEventListener("click", () => {
  transfer.abort();
  chosenParts().forEach(giveUp);
  chosenParts().forEach(choosing.dropDraft);
});
one("[data-clear]", form).addEventListener("click", () => {
  chosenParts().forEach(giveUp);
  showProblem(form);
  clear();
  picker.focus();
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await lastChoice; // or captions that were added a moment ago would be left behind
  const all = recordings();
  if (transfer || !all.length || isUndecided()) return;
  transfer = new AbortController();
  cancelButton.disabled = false;
  all.forEach(choosing.saveDraft);
  showProblem(form);
  show();
  one(".sending", form).focus(); // the button that had the focus is hidden now
  await sendAll(all);
  show();
});
// The whole page takes a drop: a near miss would otherwise open the file in the browser.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    form.closest("dialog:not([open])")?.showModal();
    choose([...event.dataTransfer.files]);
  });
}
addEventListener("beforeunload", (event) => transfer && event.preventDefault());
