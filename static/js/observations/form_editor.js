// An administrator's form: rows are added, moved and removed on the page, and the whole is saved at once.
import { all, on, one, postOnce } from "../dom.js";
import { _ } from "../translation.js";

const editor = one("#form-editor");
const valueOf = (name, row) => one(`[name=${name}]`, row).value;
const rows = (kind, root) => all(`[data-row=${kind}]`, root);

function readForm() {
  const readTag = (row) => ({ key: valueOf("key", row), name: valueOf("tag", row), meaning: valueOf("meaning", row) });
  const readSection = (section) => ({
    title: valueOf("title", section),
    prompts: rows("prompt", section).map((row) => valueOf("prompt", row)),
    tags: rows("tag", section).map(readTag),
  });
  return {
    seen: valueOf("seen", editor),
    name: valueOf("name", editor),
    description: valueOf("description", editor),
    has_intervals: editor.elements.has_intervals.checked,
    sections: rows("section", editor).map(readSection),
  };
}

let saved = JSON.stringify(readForm());

on("click", "[data-adds]", (button) => {
  const kind = button.dataset.adds;
  const row = one(`#new-${kind}`).content.firstElementChild.cloneNode(true);
  one(`[data-list=${kind}]`, button.closest("[data-row]") ?? editor).append(row);
  one("input:not([name=key]), textarea", row).focus();
});

on("click", "[data-act]", (button) => {
  const row = button.closest("[data-row]");
  const { act } = button.dataset;
  // The neighbour moves, so that the button keeps the focus.
  if (act === "up" && row.previousElementSibling) row.after(row.previousElementSibling);
  if (act === "down" && row.nextElementSibling) row.before(row.nextElementSibling);
  if (act !== "remove") return;
  const holdsText = row.dataset.row === "section" && all("input, textarea", row).some((field) => field.value);
  if (holdsText && !confirm(_("Remove this section, with its prompts and tags?"))) return;
  one(`[data-adds=${row.dataset.row}]`, row.parentElement.parentElement).focus();
  row.remove();
});

editor.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!(await postOnce(editor, editor.action, readForm()))) return;
  saved = JSON.stringify(readForm());
  location.assign("/admin/forms");
});

addEventListener("beforeunload", (event) => JSON.stringify(readForm()) !== saved && event.preventDefault());
