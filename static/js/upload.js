const form = document.getElementById("upload");
const [picker, details, sending, problem] = ["[type=file]", ".details", ".sending", ".problem"].map((selector) =>
  form.querySelector(selector),
);
let file = null;
let request = null;

function size(bytes) {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}

function show(message = "") {
  problem.textContent = message;
  problem.hidden = !message;
  details.hidden = !file || Boolean(request);
  sending.hidden = !request;
  picker.disabled = Boolean(request);
}

function choose(files) {
  if (request || !files.length) return;
  const [chosen] = files;
  if (files.length > 1) return show("Choose one recording at a time.");
  if (chosen.size > form.dataset.maxGb * 1e9) {
    return show(`${chosen.name} is larger than this server’s limit of ${form.dataset.maxGb} GB.`);
  }
  file = chosen;
  form.querySelector("[data-chosen]").textContent = `${file.name} (${size(file.size)})`;
  show();
  if (form.elements.title) prefill(form.elements);
}

function prefill({ title, date }) {
  const saved = new Date(file.lastModified);
  date.valueAsNumber = Date.UTC(saved.getFullYear(), saved.getMonth(), saved.getDate());
  title.value = file.name.replace(/\.[^.]+$/, "").replaceAll("_", " ").slice(0, title.maxLength).toWellFormed();
  title.select();
}

function send() {
  const fields = [...new FormData(form)].filter(([, value]) => value);
  request = new XMLHttpRequest(); // fetch cannot report an upload's progress
  request.open("POST", `${form.action}?${new URLSearchParams([...fields, ["filename", file.name]])}`);
  request.responseType = "json";
  request.setRequestHeader("X-CSRF-Token", document.querySelector("[name=csrf-token]").content);
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.upload.onprogress = ({ loaded, total }) => {
    sending.querySelector("progress").value = loaded / (total || 1);
    sending.querySelector("[data-sent]").textContent = `${size(loaded)} of ${size(total)}`;
  };
  request.onabort = () => finish();
  request.onerror = () => finish("The connection was lost. Check it, and upload again.");
  request.onload = ({ target: { status, response } }) => {
    if (status !== 201) return finish(response?.detail ?? `The server refused the upload (error ${status}).`);
    request = null;
    location.assign(response.url);
  };
  request.send(file);
  show();
}

function finish(message) {
  request = null;
  show(message);
}

picker.addEventListener("change", () => choose(picker.files));
form.querySelector("[data-cancel]").addEventListener("click", () => request.abort());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});
// The whole page takes a drop: a near miss would otherwise open the file in the browser.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    form.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    form.closest("dialog:not([open])")?.showModal();
    choose(event.dataTransfer.files);
  });
}
addEventListener("beforeunload", (event) => request && event.preventDefault());
