// The owner's changes to the report's first page. forms.js sends them, and puts the answer in the page's place.
import { all, on, one } from "./dom.js";
import { clock } from "./time.js";

function openWith(dialog, values) {
  const form = one("form", dialog);
  form.reset();
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  dialog.showModal();
}

export function connectEditing(player) {
  let place = null; // where the person was, for when the page has been drawn anew

  on("click", "[data-edits]", (button) => {
    button.ariaPressed = String(one("#first-page").classList.toggle("is-edited"));
  });
  on("click", "[data-rewords]", ({ form: { elements }, dataset: { title, text } }) => {
    openWith(one("#rewording"), { name: elements.name.value, seen: elements.seen.value, title, text });
  });
  on("click", "[data-adds]", ({ dataset: { adds: heading } }) => {
    openWith(one("#addition"), { heading, time: heading === "moments" ? clock(player.time) : "" });
  });
  on("submit", "#first-page form", (form) => {
    place = { line: form.elements.name?.value, opened: all("#first-page details[open]").map((list) => list.id) };
  });
  document.addEventListener("changed", () => {
    for (const id of place.opened) document.getElementById(id)?.setAttribute("open", "");
    const line = document.getElementById(place.line);
    const button = line?.checkVisibility() ? one("button", line) : one("[data-edits]");
    button.focus({ preventScroll: true });
  });
}
