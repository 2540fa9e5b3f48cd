// Writing notes. Typing pauses the video, and Enter saves the note and plays on.
import { on, one, post, postOnce, setText } from "./dom.js";
import { isComposing } from "./keys.js";
import { clock, stretch } from "./time.js";
import { _ } from "./translation.js";

export function connectNotes(player, selection, refresh) {
  const writing = one(".note-form");
  if (!writing) return {};
  const { text, spans } = writing.elements;
  let [place, wasPlaying] = [null, false];

  function showPlace() {
    const scene = spans.checked && selection.span;
    if (scene) place = { start_ms: scene.start, end_ms: scene.end };
    else if (!text.value || place?.end_ms) place = { start_ms: player.time };
    setText(one("[data-note-time]"), _("Note at {time}", { time: scene ? stretch(scene) : clock(place.start_ms) }));
  }

  async function save(form) {
    const fields = new URLSearchParams([...new FormData(form), ...Object.entries(form === writing ? place : {})]);
    if (!(await postOnce(form, form.action, fields))) return;
    if (form === writing) one("[data-note-saved]").textContent = _("Saved under “Notes”.");
    form.reset();
    showPlace();
    playOn();
    refresh();
  }

  function playOn() {
    if (wasPlaying) player.play();
    wasPlaying = false;
  }

  on("beforeinput", "[data-note] textarea", () => {
    wasPlaying ||= !player.video.paused;
    player.video.pause();
    one("[data-note-saved]").textContent = "";
  });
  on("keydown", "[data-note] textarea", (field, event) => {
    if (isComposing(event)) return;
    if (event.key === "Escape") {
      field.blur(); // what was typed stays, as nothing could bring it back
      playOn();
    }
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    field.form.requestSubmit();
  });
  on("submit", "[data-note]", (form, event) => {
    event.preventDefault();
    save(form);
  });
  on("click", "[data-delete-note]", async (button) => {
    if (!confirm(_("Delete this note? Its replies stay."))) return;
    if (await post(writing, button.dataset.deleteNote)) refresh();
  });
  spans.addEventListener("change", showPlace);
  player.addEventListener("time", () => text.value || showPlace());
  addEventListener("beforeunload", (event) => text.value && event.preventDefault());
  showPlace();
  return { w: () => text.focus() };
}
