// Forms that answer in place, and buttons that send a file. A refusal shows in the form, which keeps what was typed.
import { on, postFile, postOnce } from "./dom.js";
import { reloadWhenIdle } from "./reloading.js";
import { _ } from "./translation.js";

function submit(form, event) {
  event.preventDefault();
  return postOnce(form, form.action, new URLSearchParams(new FormData(form, event.submitter)));
}

export function showSaved(form) {
  form.closest("dialog")?.close();
  reloadWhenIdle(_("That is saved."));
}

// The answer is the new content of the element that data-fills names.
on("submit", "[data-fills]", async (form, event) => {
  const response = await submit(form, event);
  if (!response) return;
  form.reset();
  document.getElementById(form.dataset.fills).innerHTML = await response.text();
  document.dispatchEvent(new Event("changed"));
});

// A form in a dialog, whose change shows all over the page.
on("submit", "[data-saves]", async (form, event) => {
  if (await submit(form, event)) showSaved(form);
});

// A form whose answer is a page: this one anew, or another.
on("submit", "[data-goes]", async (form, event) => {
  const response = await submit(form, event);
  if (!response) return;
  form.reset();
  if (new URL(response.url).pathname === location.pathname) showSaved(form);
  else location.assign(response.url);
});

on("change", "[data-sends]", async (picker) => {
  const [file] = picker.files;
  if (!file) return;
  const response = await postFile(picker.form, picker.dataset.sends, file);
  picker.value = "";
  if (response?.status === 201) location.assign((await response.json()).url);
  else if (response) showSaved(picker.form);
});
