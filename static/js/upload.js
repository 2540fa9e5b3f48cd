// The upload form: a recording, or its consecutive files, with or without captions.
import { element, one, post, postFile, showProblem } from "./dom.js";
import { forget, giveUp, upload, wasBegun } from "./tus.js";

const form = one("#upload");
const [picker, details, sending] = ["[type=file]", ".details", ".sending"].map((selector) => one(selector, form));
const HEADER_MS = 3000;
let [files, captions, transfer] = [[], null, null];

const size = (bytes) => (bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`);
const total = (some) => some.reduce((sum, file) => sum + file.size, 0);
const isCaptions = (file) => /\.(vtt|srt)$/i.test(file.name);

function show() {
  details.hidden = !files.length || Boolean(transfer);
  sending.hidden = !transfer;
  picker.disabled = Boolean(transfer);
}

// What the browser can read of a file's header. The server checks again, and checks the formats that browsers cannot.
function header(file) {
  const video = element("video", { preload: "metadata", src: URL.createObjectURL(file) });
  return new Promise((done) => {
    video.onloadedmetadata = video.onerror = done;
    setTimeout(done, HEADER_MS);
  }).then(() => {
    URL.revokeObjectURL(video.src);
    return { seconds: Number.isFinite(video.duration) ? video.duration : 0, pixels: video.videoWidth * video.videoHeight };
  });
}

async function refusal(chosen) {
  const { maxGb, maxHours, maxPixels } = form.dataset;
  const name = chosen.length > 1 ? "The recording" : chosen[0].name;
  if (total(chosen) > maxGb * 1e9) return `${name} is larger than this server’s limit of ${maxGb} GB.`;
  const headers = await Promise.all(chosen.map(header));
  if (headers.reduce((sum, { seconds }) => sum + seconds, 0) > maxHours * 3600) return `${name} is longer than ${maxHours} hours.`;
  return headers.some(({ pixels }) => pixels > maxPixels) ? `${name} has a picture larger than 4K.` : "";
}

async function choose(dropped) {
  if (transfer) return;
  const chosen = dropped.filter((file) => !isCaptions(file)).sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  const problem = chosen.length ? await refusal(chosen) : "";
  showProblem(form, problem);
  if (problem) return;
  captions = dropped.find(isCaptions) ?? (chosen.length && files.length ? null : captions);
  if (chosen.length) files = chosen;
  if (chosen.length && form.elements.title) prefill(form.elements, files[0]);
  const names = files.length ? `${files.map((file) => file.name).join(", then ")} (${size(total(files))})` : "Now add the recording";
  one("[data-chosen]", form).textContent = names + (captions ? `, with captions from ${captions.name}` : "");
  const notes = [files.length > 1 && "These files are joined in this order, as one recording.", files.some(wasBegun) && "The upload goes on from where it stopped."];
  if (notes.some(Boolean)) one("[data-hint]", form).textContent = notes.filter(Boolean).join(" ");
  show();
}

function prefill({ title, date }, file) {
  const saved = new Date(file.lastModified);
  date.valueAsNumber = Date.UTC(saved.getFullYear(), saved.getMonth(), saved.getDate());
  title.value = file.name.replace(/\.[^.]+$/, "").replaceAll("_", " ").slice(0, title.maxLength).toWellFormed();
  setTimeout(() => title.select());
}

async function send() {
  const fields = [...new FormData(form)].filter(([, value]) => value);
  for (const [index, file] of files.entries()) {
    const progress = (sent, isWaiting) => {
      one("[data-state]", sending).textContent = isWaiting ? "Waiting for the connection" : "Uploading";
      if (isWaiting) return;
      sent += total(files.slice(0, index));
      one("progress", sending).value = sent / total(files);
      one("[data-sent]", sending).textContent = `${size(sent)} of ${size(total(files))}`;
    };
    fields.push(["upload", await upload(file, progress, transfer.signal)]);
  }
  const response = await post(form, `${form.action}?${new URLSearchParams(fields)}`);
  if (!response) return;
  const { url, recording } = await response.json();
  files.forEach(forget);
  [files, transfer] = [[], null];
  if (!captions || (await postFile(form, `${url}/recordings/${recording}/captions`, captions))) return location.assign(url);
  one("[data-problem]", form).append(" The recording is uploaded, and its speech will be recognised. ", element("a", { href: url }, "Open it"));
}

picker.addEventListener("change", () => choose([...picker.files]));
one("[data-cancel]", form).addEventListener("click", () => {
  transfer.abort();
  files.forEach(giveUp);
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  transfer = new AbortController();
  showProblem(form);
  show();
  await send().catch((error) => showProblem(form, error.name === "AbortError" ? "" : error.message));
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
