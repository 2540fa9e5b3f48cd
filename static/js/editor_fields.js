// The editor's fields. What is typed counts at Enter or on leaving the field, and Escape takes it back.
import { one } from "./dom.js";
import { isComposing } from "./keys.js";
import { clock } from "./time.js";
import { _ } from "./translation.js";

// What the text of a track's spans is called.
const WORDS = { topic: _("Title"), exchange: _("Question"), hands: _("Number of hands") };

// `commit` gets a field's name, its new value, and the track and span that the fields showed.
export function connectFields(form, data, selection, commit) {
  const { label, text, start, end } = form.elements;
  const fields = [label, text, start, end];
  const filled = new Map(); // each field's value before the person changed it
  let shown = {};
  let isKeyDown = false;

  const isEdited = (field) => filled.has(field) && field.value !== filled.get(field);
  const leave = () => one(".scroller").focus({ preventScroll: true });

  function fill() {
    if (form.hidden) return;
    const { span, track } = selection;
    const isSameSpan = track === shown.track && span?.start === shown.span?.start;
    if (!isSameSpan) {
      fields.forEach(save);
      filled.clear();
      label.replaceChildren(...data.labels[track].map(({ key, name }) => new Option(name, key)));
    }
    shown = { track, span };
    const values = span ? [span.label, span.text ?? "", clock(span.start, true), clock(span.end, true)] : [];
    fields.forEach((field, index) => {
      if (isEdited(field)) return; // a refresh, as after a recoding, must not wipe what is being typed
      Object.assign(field, { value: values[index] ?? "", disabled: !span });
      filled.set(field, field.value);
    });
    label.parentElement.hidden = data.labels[track].length === 1;
    text.parentElement.hidden = !WORDS[track];
    one("[data-words-name]").textContent = WORDS[track] ?? "";
  }

  function save(field) {
    if (!isEdited(field)) return;
    filled.set(field, field.value);
    commit(field.name, field.value, shown);
  }

  form.addEventListener("focusout", ({ target }) => save(target));
  form.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!filled.has(target) || isComposing(event)) return;
    isKeyDown = key !== " " && !event.altKey; // those open the list
    if (key === "Escape") target.value = filled.get(target);
    if (!["Enter", "Escape"].includes(key)) return;
    event.preventDefault();
    leave();
  });
  for (const type of ["keyup", "pointerdown"]) addEventListener(type, () => (isKeyDown = false));
  // Keys pass through several labels on the way to one. A choice from the open list is final.
  label.addEventListener("change", () => {
    if (isKeyDown) return;
    save(label);
    leave();
  });
  selection.addEventListener("change", fill);
  return leave;
}
