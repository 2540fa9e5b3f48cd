// The upload form: a recording, or its consecutive files, with or without captions.
import { element, one, postFile, send, showProblem } from "./dom.js";
import { showSaved } from "./forms.js";
import { _ } from "./translation.js";
import { forget, giveUp, keyOf, upload, wasBegun } from "./tus.js";
import { refusal, totalSize } from "./upload_checks.js";

const form = one("#upload");
const picker = one("[type=file]", form);
const cancelButton = one("[data-cancel]", form);
const chosenLine = one("[data-chosen]", form);
const hintLine = one("[data-hint]", form);
const EMPTY = { chosen: chosenLine.textContent, hint: hintLine.textContent };
const UNANSWERED = _(
  "The recording has arrived, but the server’s last answer was lost. Try again: it will not be added twice.",
);
const USED_ELSEWHERE = 410;

let files = [];
let captions = null;
let transfer = null; // aborts the upload that is under way

const inUnits = (bytes) => (bytes >= 1e9 ? `${(bytes / 1e9).toFixed(2)} GB` : `${Math.ceil(bytes / 1e6)} MB`);
const isCaptions = (file) => /\.(vtt|srt)$/i.test(file.name);
const byName = (first, second) => first.name.localeCompare(second.name, undefined, { numeric: true });

// What went with an unfinished upload, kept for when its file is chosen again: { fields, captionsName }.
const draftKey = (file) => `details of ${keyOf(file)}`;
const readDraft = () => (files.length ? JSON.parse(localStorage.getItem(draftKey(files[0]))) : null);

function saveDraft() {
  const draft = { fields: Object.fromEntries(new FormData(form)), captionsName: captions?.name };
  localStorage.setItem(draftKey(files[0]), JSON.stringify(draft));
}

function describeChoice() {
  if (!files.length && !captions) return EMPTY.chosen;
  if (!files.length) return _("Now add the recording that goes with {captions}", { captions: captions.name });
  const recording = `${files.map((file) => file.name).join(" → ")} (${inUnits(totalSize(files))})`;
  return captions ? _("{recording}, with captions from {captions}", { recording, captions: captions.name }) : recording;
}

function hint() {
  const notes = [];
  const captionsName = readDraft()?.captionsName;
  if (files.length > 1) notes.push(_("These files are joined in this order, as one recording."));
  if (!transfer && files.some(wasBegun)) notes.push(_("The upload goes on from where it stopped."));
  if (!captions && captionsName) notes.push(_("Add {name} again, to use its captions.", { name: captionsName }));
  return notes.join(" ") || EMPTY.hint;
}

function show() {
  chosenLine.textContent = describeChoice();
  hintLine.textContent = hint();
  one(".details", form).hidden = !files.length || Boolean(transfer);
  one(".sending", form).hidden = !transfer;
  picker.disabled = Boolean(transfer);
  form.toggleAttribute("data-unsaved", Boolean(files.length || captions));
}

function clear() {
  for (const file of files) localStorage.removeItem(draftKey(file));
  [files, captions, transfer] = [[], null, null];
  form.reset();
  show();
}

async function choose(dropped) {
  const parts = dropped.filter((file) => !isCaptions(file)).sort(byName);
  const problem = parts.length ? await refusal(parts, form.dataset) : "";
  if (transfer) return;
  showProblem(form, problem);
  if (problem) return;
  const replacesRecording = parts.length && files.length && keyOf(parts[0]) !== keyOf(files[0]);
  captions = dropped.find(isCaptions) ?? (replacesRecording ? null : captions);
  const needsDetails = parts.length && (replacesRecording || !files.length);
  if (parts.length) files = parts;
  if (needsDetails && form.elements.title) prefill(form.elements, files[0]);
  show();
}

function prefill(fields, file) {
  const { title, date } = fields;
  const saved = new Date(file.lastModified);
  date.valueAsNumber = Date.UTC(saved.getFullYear(), saved.getMonth(), saved.getDate());
  title.value = file.name.replace(/\.[^.]+$/, "").replaceAll("_", " ").slice(0, title.maxLength).toWellFormed();
  for (const [name, value] of Object.entries(readDraft()?.fields ?? {})) fields[name].value = value;
  setTimeout(() => title.select());
}

function showProgress(sent, isWaiting) {
  one("[data-state]", form).textContent = isWaiting ? _("Waiting for the connection") : _("Uploading");
  if (isWaiting) return;
  one("progress", form).value = sent / (totalSize(files) || 1);
  const amounts = { sent: inUnits(sent), total: inUnits(totalSize(files)) };
  one("[data-sent]", form).textContent = _("{sent} of {total}", amounts);
}

// Resolves to the ids of the files' uploads.
async function sendFiles() {
  const ids = [];
  showProgress(0, false);
  for (const [index, file] of files.entries()) {
    const sentBefore = totalSize(files.slice(0, index));
    ids.push(await upload(file, (sent, isWaiting) => showProgress(sentBefore + sent, isWaiting), transfer.signal));
  }
  return ids;
}

// Resolves to the lecture's `url` and the id of its `recording`. The server makes it once, however often it is asked.
async function makeRecording(ids) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  for (const id of ids) query.append("upload", id);
  try {
    const response = await send(`${form.action}?${query}`);
    return await response.json();
  } catch (failure) {
    if (failure.status === USED_ELSEWHERE) files.forEach(forget);
    throw failure.status && !failure.isUnknown ? failure : new Error(UNANSWERED);
  }
}

async function sendAll() {
  const ids = await sendFiles();
  cancelButton.disabled = true; // too late to take it back
  const { url, recording } = await makeRecording(ids);
  const lacksCaptions = captions && !(await postFile(form, `${url}/recordings/${recording}/captions`, captions));
  files.forEach(forget);
  clear();
  if (lacksCaptions) {
    const link = element("a", { href: url }, _("Open it"));
    const comfort = _("The recording is uploaded, and you can add captions to it later.");
    one("[data-problem]", form).append(" ", comfort, " ", link);
  } else if (url === location.pathname) {
    showSaved(form);
  } else {
    location.assign(url);
  }
}

picker.addEventListener("change", async () => {
  const picked = [...picker.files];
  picker.value = ""; // so that choosing the same file again counts
  await choose(picked);
});
cancelButton.addEventListener("click", () => {
  transfer.abort();
  files.forEach(giveUp);
  localStorage.removeItem(draftKey(files[0]));
});
one("[data-clear]", form).addEventListener("click", () => {
  files.forEach(giveUp);
  showProblem(form);
  clear();
  picker.focus();
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (transfer || !files.length) return;
  transfer = new AbortController();
  cancelButton.disabled = false;
  saveDraft();
  showProblem(form);
  show();
  one(".sending", form).focus(); // the button that had the focus is hidden now
  await sendAll().catch((error) => showProblem(form, error.name === "AbortError" ? "" : error.message));
  transfer = null;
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
