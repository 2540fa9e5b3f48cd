// Forms that answer in place, and buttons that send a file.
import { on, post, postFile } from "./dom.js";

on("submit", "[data-fills]", async (form, event) => {
  event.preventDefault();
  const response = await post(form, form.action, new URLSearchParams(new FormData(form)));
  if (!response) return;
  form.reset();
  document.getElementById(form.dataset.fills).innerHTML = await response.text();
  document.dispatchEvent(new Event("changed"));
});

on("change", "[data-sends]", async (picker) => {
  const response = await postFile(picker.form, picker.dataset.sends, picker.files[0]);
  picker.value = "";
  if (response?.status === 201) location.assign((await response.json()).url);
  else if (response) location.reload();
});
