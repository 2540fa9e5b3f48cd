// Writing notes. Typing pauses the video, and Enter saves the note and plays on.
import { on, one, post } from "./dom.js";
import { clock } from "./time.js";

const IME_KEY_CODE = 229; // of any key that an input method takes

export function connectNotes(player, selection, refresh) {
  const writing = one(".note-form");
  if (!writing) return;
  const { text, spans } = writing.elements;
  let [place, wasPlaying] = [null, false];

  function showPlace() {
    const scene = spans.checked && selection.span;
    if (scene) place = { start_ms: scene.start, end_ms: scene.end };
    else if (!text.value || place?.end_ms) place = { start_ms: player.time };
    one("[data-note-time]").textContent = Object.values(place).map((time) => clock(time)).join(" to ");
  }

  async function save(form) {
    const fields = new URLSearchParams([...new FormData(form), ...Object.entries(form === writing ? place : {})]);
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const isSaved = await post(form, form.action, fields);
    form.ariaBusy = null;
    if (!isSaved) return;
    form.reset();
    showPlace();
    if (wasPlaying) player.play();
    wasPlaying = false;
    refresh();
  }

  on("beforeinput", "[data-note] textarea", () => {
    wasPlaying ||= !player.video.paused;
    player.video.pause();
  });
  on("keydown", "[data-note] textarea", (field, event) => {
    const isComposing = event.isComposing || event.keyCode === IME_KEY_CODE; // Enter also confirms kanji
    if (event.key !== "Enter" || event.shiftKey || isComposing) return;
    event.preventDefault();
    field.form.requestSubmit();
  });
  on("submit", "[data-note]", (form, event) => {
    event.preventDefault();
    save(form);
  });
  on("click", "[data-delete-note]", async (button) => {
    if (confirm("Delete this note? Its replies stay.") && (await post(writing, button.dataset.deleteNote))) refresh();
  });
  spans.addEventListener("change", showPlace);
  player.addEventListener("time", () => text.value || showPlace());
  addEventListener("beforeunload", (event) => text.value && event.preventDefault());
  showPlace();
}
